// What an operation folds, and its words, in which it moves between work-items and work-groups.

typedef combine_t fold_t;

#define WORDS ((sizeof(fold_t) + 3) / 4)
#define EACH_WORD UNROLL for (uint word = 0; word < WORDS; word++)
typedef union {
    FIELD uint words[WORDS];
    FIELD fold_t value;
} fold_words;
