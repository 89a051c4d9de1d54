// The ways in which the chains' kernels use structs and unions, each with a known answer.
//
// A compiler that gets one of these wrong does so in some chains and not in others, so a check
// that only ran its own chain could pass by luck.

typedef struct {
    FIELD uint only;
} single_t;

typedef struct {
    FIELD uchar narrow;
    FIELD uint wide;
} padded_t;

typedef struct {
    FIELD uint first, second;
} couple_t;

typedef union {
    FIELD uint words[2];
    FIELD couple_t couple;
} couple_words;

INLINE uint open_single(single_t single) { return single.only; }

INLINE uint open_padded(padded_t padded) { return padded.wide + padded.narrow; }

INLINE couple_t join_couples(couple_t earlier, couple_t later) {
    couple_t joined = {earlier.first + later.first, earlier.second * 3 + later.second};
    return joined;
}

#define EACH_STEP _Pragma("unroll") for (uint step = 0; step < 4; step++)

kernel void constructs(global uint *out, global const uint *in) {
    EACH_STEP {
        single_t single = {0};
        single.only = in[step];
        out[step] = open_single(single);
    }
    EACH_STEP {
        padded_t padded = {0};
        padded.narrow = step;
        padded.wide = in[step];
        out[4 + step] = open_padded(padded);
    }
    couple_t totals[4], total = {0, 0};
    EACH_STEP {
        couple_words next = {{0}};
        next.words[0] = in[step];
        next.words[1] = step + 1;
        total = join_couples(total, next.couple);
        totals[step] = total;
    }
    EACH_STEP out[8 + step] = totals[step].first ^ totals[step].second;
}
