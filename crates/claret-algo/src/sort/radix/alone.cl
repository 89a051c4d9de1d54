// The whole sort, for rows too few to be worth sharing out.
KERNEL sort_alone(TABLE(data), TABLE(spare), ulong len, ulong flip PARAMS) {
    sort_rows(OPEN(data), OPEN(spare), false, len, flip);
}
