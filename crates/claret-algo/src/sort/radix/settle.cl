// Brings the rows home after an odd number of passes.
KERNEL settle(TABLE(data), TABLE(spare), ulong len, ulong chunk,
              global const uint *findings PARAMS) {
    if (is_in_spare(*findings, KEY_BYTES))
        copy_rows(OPEN(data), OPEN(spare), CHUNK_START, CHUNK_END);
}
