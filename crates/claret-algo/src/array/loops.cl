// The loops that the kernels for arrays share.

// An input may be the output, which would otherwise keep a CPU's compiler from making vector code.
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
// A GPU's work-item loads BATCH elements before it uses any, so that the loads overlap.
#define EACH_OF_BATCH UNROLL for (uint k = 0; k < BATCH; k++)
