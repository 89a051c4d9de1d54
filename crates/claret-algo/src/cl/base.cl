// What every program starts with. The host has defined GROUP, LANES, CPU, ON_GPU, ONE_PASS and
// HAS_CALLS, which says that a callback calls a device function, and so may fail on stray values.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if IGNORES_GUARDS_OF_LOADS
// Mesa's llvmpipe skips a load only if its address may differ between work-items. Without a required
// group size, the compiler cannot know that this is 0 for all, so positions and buffers have it added.
#define KERNEL kernel void
#define VARYING_ZERO get_local_id(1)
#define get_group_id(axis) (get_group_id(axis) + VARYING_ZERO)
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define VARYING_ZERO 0
#endif
#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
// Kernels for GPUs take a CPU's compiler several times as long unrolled, and PoCL 7 then
// miscompiles those with a condition in the loop. It may claim to be a GPU.
#if !CPU && GROUP > 1 && (!ON_GPU || defined __x86_64__)
#define UNROLL _Pragma("unroll 1")
#else
#define UNROLL _Pragma("unroll")
#endif
// Mesa before 26.1 can drop a store to a struct or union that is then copied, passed or returned,
// unless the field is volatile. So every field of such a type is marked with this.
#if VOLATILE_FIELDS
#define FIELD volatile
#else
#define FIELD
#endif
// A pointer as an operand of inline PTX, which cuts it to size again in a 32-bit process.
#define ADDRESS(pointer) "l"((ulong)(size_t)(pointer))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

#define ITEM ((uint)get_local_id(0))
#define LANE (ITEM % LANES)
#define SUB_GROUP (ITEM / LANES)
#define SUB_GROUPS (GROUP / LANES)

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
