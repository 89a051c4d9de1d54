// Searches in sorted keys. If they are not sorted, the answers are still within their length.
//
// A work-item has RUN consecutive questions.

#define FIRST_QUESTION (get_global_id(0) * (ulong)RUN)
