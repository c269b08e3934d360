/* ---- Threads, if compiled with -DHV_THREADS -pthread. Tasks are numbered, and what one computes never depends
 * on who runs it. Worker 0 is the caller's own thread ---- */

typedef void hv_task(void *context, size_t worker, size_t index);

#ifdef HV_THREADS
#include <pthread.h>
#include <time.h>

typedef struct hv_team {
    pthread_mutex_t mutex;
    pthread_cond_t finished;
    hv_job *job;
    hv_task *task;
    void *context;
    size_t next, count, joined, running;
} hv_team;

static void hv_lock(hv_job *job)
{
    if (job->team) pthread_mutex_lock(&job->team->mutex);
}
static void hv_unlock(hv_job *job)
{
    if (job->team) pthread_mutex_unlock(&job->team->mutex);
}
#else
static void hv_lock(hv_job *job) { (void)job; }
static void hv_unlock(hv_job *job) { (void)job; }
#endif

/* Looks at `cancel` on behalf of any worker. */
static int hv_must_stop(hv_job *job, size_t worker)
{
    const int asked = hv_asked_to_stop(job->options, worker == 0);
    hv_lock(job);
    const int stop = job->cancelled |= asked;
    hv_unlock(job);
    return stop;
}

#ifdef HV_THREADS
static void hv_take_tasks(hv_team *team, size_t worker)
{
    const size_t batch = team->count / (256 * team->job->threads) + 1;
    for (;;) {
        hv_lock(team->job);
        const size_t first = team->job->cancelled ? team->count : team->next;
        const size_t end = team->next = team->count - first > batch ? first + batch : team->count;
        hv_unlock(team->job);
        if (first == end) return;
        if (worker == 0 && !team->job->selecting) hv_report(team->job, (double)first, (double)team->count);
        for (size_t index = first; index < end; index++) team->task(team->context, worker, index);
    }
}

static void *hv_thread(void *argument)
{
    hv_team *team = (hv_team *)argument;
    hv_lock(team->job);
    const size_t worker = ++team->joined;
    hv_unlock(team->job);
    hv_take_tasks(team, worker);
    hv_lock(team->job);
    team->running--;
    pthread_cond_signal(&team->finished);
    hv_unlock(team->job);
    return NULL;
}

/* The caller goes on polling while the others finish. */
static void hv_await(hv_team *team)
{
    hv_lock(team->job);
    while (team->running > 0) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += until.tv_nsec >= 980000000;
        until.tv_nsec = (until.tv_nsec + 20000000) % 1000000000;
        if (pthread_cond_timedwait(&team->finished, &team->mutex, &until) == 0) continue;
        hv_unlock(team->job);
        hv_must_stop(team->job, 0);
        hv_lock(team->job);
    }
    hv_unlock(team->job);
}

/* If a thread cannot be started, the others do its share. */
static void hv_run_team(hv_job *job, size_t count, hv_task *task, void *context)
{
    hv_team team = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, job, task, context, 0, count, 0, 0};
    pthread_t threads[HV_MAX_THREADS];
    size_t started = 0;
    job->team = &team;
    hv_lock(job);
    while (started + 1 < job->threads && started + 1 < count &&
           !pthread_create(&threads[started], NULL, hv_thread, &team))
        started++;
    team.running = started;
    hv_unlock(job);
    hv_take_tasks(&team, 0);
    hv_await(&team);
    while (started > 0) pthread_join(threads[--started], NULL);
    job->team = NULL;
    pthread_cond_destroy(&team.finished);
    pthread_mutex_destroy(&team.mutex);
}
#endif

/* Runs tasks 0 to count - 1, on the job's threads if `work` is enough to pay for starting them. */
static void hv_run_tasks(hv_job *job, size_t count, double work, hv_task *task, void *context)
{
#ifdef HV_THREADS
    if (job->threads > 1 && work > 1e6) {
        hv_run_team(job, count, task, context);
        return;
    }
#endif
    (void)work;
    for (size_t index = 0; index < count && !job->cancelled; index++) {
        if (!job->selecting) hv_report(job, (double)index, (double)count);
        task(context, 0, index);
    }
}
