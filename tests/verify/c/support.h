/* What the C test programs share. They are built against a kernel named `hv`, as C99 or as C++.
 * -DOBJECTIVES=K says that it takes only K objectives, and -DMOMENTS that it is a moments model. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hv.h"

#ifdef MOMENTS
enum { COVER = 0 };
#else
enum { COVER = 1 };
#endif

static char context[100]; /* the case in hand, for messages */

static inline void check(int holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s fails for %s\n", file, line, what, context);
    exit(1);
}

#define CHECK(condition) check((condition) != 0, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == HV_OK)

/* Exactly the bytes asked for, so that a sanitiser sees one too many, and dirty, as reused memory is. */
static inline void *dirty(size_t bytes) {
    void *memory = malloc(bytes ? bytes : 1);
    CHECK(memory != NULL);
    return memset(memory, 0xFF, bytes);
}

#define NEW(type, count) ((type *)dirty((count) * sizeof(type)))

static inline int takes(size_t k) {
#ifdef OBJECTIVES
    return k == OBJECTIVES;
#else
    return k >= 1 && k <= HV_MAX_OBJECTIVES;
#endif
}

static inline hv_options with_budget(double budget) {
    hv_options options;
    memset(&options, 0, sizeof options);
    options.budget = budget;
    return options;
}

static inline double uniform(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return ((double)(state >> 11) + 0.5) / 9007199254740992.0;
}

typedef enum { SIMPLEX, CLOUD, LATTICE, GEOMETRIC, CHAIN, EQUAL, SHAPES } shape;

/* n points in the unit cube. A geometric front splits as deep as it is long; a chain has n ranks. */
static inline double *draw(shape kind, size_t n, size_t k) {
    double *points = NEW(double, n * k);
    for (size_t i = 0; i < n; i++) {
        double *point = points + i * k, sum = 0, along = (double)i / (double)n;
        for (size_t j = 0; j < k; j++) sum += point[j] = -log(uniform());
        for (size_t j = 0; j < k; j++) {
            if (kind == SIMPLEX) point[j] /= sum;
            if (kind == CLOUD) point[j] = uniform();
            if (kind == LATTICE) point[j] = floor(point[j] / sum * 8) / 8;
            if (kind == GEOMETRIC) point[j] = 1 - pow(1e-9, j % 2 ? along : (1 - along) * 0.9);
            if (kind == CHAIN) point[j] = 1 - along;
            if (kind == EQUAL) point[j] = 0.5;
        }
    }
    return points;
}

/* The unit cube's far corner, or NULL for a moments model, which knows only its own reference. */
static inline double *corner(size_t k) {
    double *ref = COVER ? NEW(double, k) : NULL;
    for (size_t j = 0; ref && j < k; j++) ref[j] = 1;
    return ref;
}

/* A workspace of exactly the stated size that starts `skew` bytes past an aligned address. */
typedef struct {
    char *block, *start;
    size_t size;
} workspace;

static inline workspace reserve(size_t n, size_t k, const hv_options *options, size_t skew) {
    workspace space;
    space.size = hv_workspace_size(n, k, options);
    CHECK(space.size > 0);
    space.block = NEW(char, space.size + skew);
    space.start = space.block + skew;
    return space;
}

#define IN(space) (space).start, (space).size
