/* Status codes. Every function that returns int returns one of these. */
enum {
    HV_OK = 0,
    HV_ERROR_ARGUMENT = 1,   /* a NULL pointer, a misaligned buffer, or an option out of range */
    HV_ERROR_OBJECTIVES = 2, /* k is outside what this file was built for */
    HV_ERROR_LIMIT = 3,      /* more than HV_MAX_POINTS points */
    HV_ERROR_WORKSPACE = 4,  /* the workspace or buffer is too small */
    HV_ERROR_POINT = 5,      /* a NaN, or an infinity on the good side */
    HV_ERROR_REFERENCE = 6,  /* ref is not finite, or is one that the model does not know */
    HV_ERROR_EMPTY = 7,      /* there is no point to choose */
    HV_ERROR_FULL = 8,       /* the front is at its capacity */
    HV_ERROR_SLOT = 9,       /* the slot holds no point */
    HV_ERROR_RANGE = 10,     /* the hypervolume is too large for a double */
    HV_ERROR_CANCELLED = 11, /* `cancel` or `poll` asked to stop; fronts and selectors stay usable */
    HV_ERROR_ARITHMETIC = 12 /* the source was compiled with part of -ffast-math */
};

enum {
    HV_MAX_OBJECTIVES = 32,
    HV_MAX_POINTS = 10000000,
    HV_MAX_THREADS = 64, /* more count as this many */
    HV_NO_BUDGET = -1,
    HV_FAST_BUDGET = -2,
    HV_FEATURES = {{ feature_names | length }}
};

/* NULL or all zeros means the defaults. */
typedef struct hv_options {
    const unsigned char *maximize; /* NULL, or one flag per objective */
    double tolerance;              /* stop once the bounds prove this relative error */
    double budget;                 /* cap on work: 0 is automatic, HV_FAST_BUDGET small, HV_NO_BUDGET none */
    int threads;                   /* used only if the source is compiled with -DHV_THREADS -pthread */
    const volatile int *cancel;    /* the call stops soon after *cancel becomes non-zero */
    int (*poll)(void *poll_data);  /* called on the caller's thread some tens of times a second in a */
    void *poll_data;               /* long call; a non-zero answer cancels it */
    double *progress;              /* for `poll` to read: the share of the call's present pass that is done */
} hv_options;

/* lower <= truth <= upper and lower <= value <= upper, up to rounding. */
typedef struct hv_estimate {
    double value, lower, upper;
    int exact;
} hv_estimate;

typedef struct hv_choice {
    size_t index;
    int proven; /* the bounds prove that it contributes at most (1 + tolerance) times the least */
} hv_choice;

const char *hv_strerror(int status);

/* ---- One call, one answer. Points are n rows of k doubles, and no input is changed. ---- */

/* Bytes of workspace for any call on up to n points with these options; 0 if n or k is out of range.
 * A workspace needs no alignment and keeps nothing between calls. Each thread needs its own. */
size_t hv_workspace_size(size_t n, size_t k, const hv_options *options);

/* The fewer bytes that suffice for hv_hypervolume() alone. */
size_t hv_hypervolume_workspace_size(size_t n, size_t k, const hv_options *options);

int hv_hypervolume(const double *points, size_t n, size_t k, const double *ref, const hv_options *options,
                   void *workspace, size_t workspace_size, hv_estimate *out);

/* What the hypervolume loses without each row. lower, upper and exact may be NULL. */
int hv_contributions(const double *points, size_t n, size_t k, const double *ref, const hv_options *options,
                     void *workspace, size_t workspace_size, double *value, double *lower, double *upper, int *exact);

int hv_least_contributor(const double *points, size_t n, size_t k, const double *ref, const hv_options *options,
                         void *workspace, size_t workspace_size, hv_choice *out);

/* SMS-EMOA survival: writes min(keep, n) ascending row numbers. Rows with a NaN or an infinity go first,
 * then those with the largest violation above zero (a NaN violation is a failed evaluation), then the
 * worst front's least contributor, one at a time.
 * ref, violation (n values), ref_used (k values) and proven may be NULL. */
int hv_select(const double *points, size_t n, size_t k, const double *ref, const double *violation, size_t keep,
              const hv_options *options, void *workspace, size_t workspace_size, size_t *survivors, double *ref_used,
              int *proven);

{% if takes_reference %}
/* What each of m candidates alone would add to the hypervolume of the points. Takes a workspace for n + 1 points.
 * exact may be NULL. */
int hv_improvement(const double *points, size_t n, size_t k, const double *ref, const double *candidates, size_t m,
                   const hv_options *options, void *workspace, size_t workspace_size, double *value, double *lower,
                   double *upper, int *exact);

/* The hypervolume of the first row, of the first two, and so on. exact may be NULL. */
int hv_hypervolume_history(const double *points, size_t n, size_t k, const double *ref, const hv_options *options,
                           void *workspace, size_t workspace_size, double *value, double *lower, double *upper,
                           int *exact);

/* The volume that the points leave between the origin and the reference, under each of m increasing maps of the axes.
 * Expected improvement is such a volume. Each column of `ranks` is an order of 1 to n, and the last is ascending.
 * Map i takes rank r on axis j to levels[(j * (n + 2) + r) * m + i]: rank 0 is the origin, and n + 1 the reference.
 * m is a multiple of 8. `slopes` may be NULL, and receives each volume's derivatives by its levels, in their layout.
 * With `logarithms`, levels and volumes are both logarithms. A box costs k units of a positive budget, and if that
 * runs out, *complete is 0 and the results mean nothing. */
int hv_uncovered_volumes(const uint32_t *ranks, size_t n, size_t k, const double *levels, size_t m, int logarithms,
                         const hv_options *options, void *workspace, size_t workspace_size, double *volumes,
                         double *slopes, int *complete);

{% endif %}
/* The raw formula on `rows` rows of HV_FEATURES values. */
int hv_predict(const double *features, size_t rows, double *out);

/* ---- A front that changes. It lives in the caller's buffer, aligned like a double (64 bytes is fastest),
 * and holds no pointers, so a copy of the bytes is a checkpoint. `maximize` is read once, by init.
 * Results list the points in the order of their adding. ---- */

typedef struct hv_front hv_front;

size_t hv_front_size(size_t capacity, size_t k);
int hv_front_init(hv_front *front, size_t bytes, size_t capacity, size_t k, const double *ref,
                  const hv_options *options);

/* Copies a front into another buffer of at least its capacity. Slots keep their numbers. */
int hv_front_grow(hv_front *front, size_t bytes, size_t capacity, const hv_front *old);

/* Adds n points, all or none, and writes their slots. A removed point's slot is handed out again. */
int hv_front_add(hv_front *front, const double *points, size_t n, size_t *slots);
int hv_front_remove(hv_front *front, size_t slot);
size_t hv_front_count(const hv_front *front);

/* Writes the members' slots and points; either may be NULL. */
int hv_front_members(const hv_front *front, size_t *slots, double *points);

/* These take a workspace for hv_front_count() points. The least contributor's index is its slot. */
int hv_front_hypervolume(hv_front *front, const hv_options *options, void *workspace, size_t workspace_size,
                         hv_estimate *out);
int hv_front_contributions(hv_front *front, const hv_options *options, void *workspace, size_t workspace_size,
                           double *value, double *lower, double *upper, int *exact);
int hv_front_least_contributor(hv_front *front, const hv_options *options, void *workspace, size_t workspace_size,
                               hv_choice *out);

/* ---- The steady-state SMS-EMOA step, in a buffer like a front's. With a NULL ref it keeps its own. ---- */

typedef struct hv_selector hv_selector;

typedef struct hv_selector_state {
    size_t count;                  /* members now */
    int64_t pushes;                /* the next id */
    int exact;                     /* every eviction so far was proven */
    int has_ref;                   /* 0 until a selector that keeps its own reference has needed one */
    double ref[HV_MAX_OBJECTIVES]; /* in the user's units and direction */
} hv_selector_state;

size_t hv_selector_size(size_t size, size_t k);
int hv_selector_init(hv_selector *selector, size_t bytes, size_t size, size_t k, const double *ref,
                     const hv_options *options);

/* Adds a point, whose id is the number of earlier pushes. *evicted is the id that left, or -1 while there
 * is room. Takes a workspace for size + 1 points. After an error the point has not been added. */
int hv_selector_push(hv_selector *selector, const double *point, double violation, const hv_options *options,
                     void *workspace, size_t workspace_size, int64_t *evicted);

/* Describes the members, by ascending id. Any output may be NULL. Ranks count fronts from 0; infeasible
 * points follow in order of violation, one rank to each distinct value, and failed evaluations share the last. */
int hv_selector_members(const hv_selector *selector, hv_selector_state *state, int64_t *ids, double *points,
                        double *violations, size_t *ranks);

/* Puts what hv_selector_members() gave into a selector that has just been initialised. Unlike a copy of the
 * bytes, this carries over between versions and machines. */
int hv_selector_restore(hv_selector *selector, const hv_selector_state *state, const int64_t *ids, const double *points,
                        const double *violations);
{% if training %}

/* ---- Training builds only. ---- */

{% include "c/" ~ kind ~ "/export.h" %}
{% endif %}
