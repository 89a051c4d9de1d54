#define REAL float
#define ALIGNED(n) __attribute__((aligned(n)))
#define FIELD(type, name) type name;
#define NUMBERED(name) int name##1;

typedef enum { LOW, HIGH } level;
typedef float row[3];
typedef struct point { char tag; int2 at; } point_t, *point_p;
struct __attribute__((packed)) header { FIELD(uchar, kind) int size; };
struct __attribute__((packed)) sample { char tag; float2 at; point_t from; };
struct handle;

typedef struct {
    struct point ends[2];
    REAL Mass, in;
#ifdef TRACED
    int trace;
#endif
    row rows[2];
    level step;
    union { int whole; float real; } either;
    union { char small; int large; };
    uint _seed ALIGNED(16);
} body_t;

typedef struct { int first; NUMBERED(second) } made;

kernel void fft1D_512(global body_t *bodies, global const struct header *head,
                      global const made *rest) {
    bodies->ends[1].at.y = head->size;
    bodies->rows[1][2] = bodies->Mass;
    bodies->_seed = rest->second1;
}

kernel void mix(int N, int n, constant const uint *dot, signed char step, global level *levels,
                global float rows[][16], global struct handle *handle) {}

kernel void take(global struct sample *queue, int shape) {}
