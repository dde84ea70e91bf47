#include "web/http/counters.h"

#include <string.h>
#include <unistd.h>

#include "store/store.h"

static const double BUCKETS[] = {0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 30};

/* Labels come from the table of routes and never from a request, so there are only so many. */
static struct {
    GMutex lock;
    json_t *requests, *jobs; /* from labels to a count */
    guint64 within[G_N_ELEMENTS(BUCKETS)], request_count;
    double request_seconds, job_seconds;
} totals;

static void count(json_t **counts, const char *labels)
{
    *counts = *counts ?: json_object();
    json_object_set_new(*counts, labels, json_integer(json_get_integer(*counts, labels) + 1));
}

void counters_note_request(const Route *route, unsigned status, double seconds)
{
    g_autofree char *labels =
        g_strdup_printf("method=\"%s\",route=\"%s\",status=\"%u\"", route ? route->method : "",
                        route ? route->pattern : "", status);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&totals.lock);
    count(&totals.requests, labels);
    for (gsize i = 0; i < G_N_ELEMENTS(BUCKETS); i++)
        totals.within[i] += seconds <= BUCKETS[i];
    totals.request_count++;
    totals.request_seconds += seconds;
}

guint64 counters_request_count(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&totals.lock);
    return totals.request_count;
}

void counters_note_job(const char *end, double seconds)
{
    g_autofree char *labels = g_strdup_printf("end=\"%s\"", end);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&totals.lock);
    count(&totals.jobs, labels);
    totals.job_seconds += seconds;
}

static void append_heading(GString *text, const char *name, const char *type, const char *help)
{
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void append_counts(GString *text, const char *name, const char *help, json_t *counts)
{
    append_heading(text, name, "counter", help);
    FOR_EACH_MEMBER (labels, value, counts)
        g_string_append_printf(text, "%s{%s} %.0f\n", name, labels, json_number_value(value));
}

static void append_totals(GString *text)
{
    const char *name = "rbi_http_request_duration_seconds";
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&totals.lock);
    append_counts(text, "rbi_http_requests_total", "Requests answered.", totals.requests);
    append_heading(text, name, "histogram", "From a request's headers to its answer's start.");
    for (gsize i = 0; i < G_N_ELEMENTS(BUCKETS); i++)
        g_string_append_printf(text, "%s_bucket{le=\"%g\"} %" G_GUINT64_FORMAT "\n", name,
                               BUCKETS[i], totals.within[i]);
    g_string_append_printf(text,
                           "%s_bucket{le=\"+Inf\"} %" G_GUINT64_FORMAT "\n%s_sum %f\n"
                           "%s_count %" G_GUINT64_FORMAT "\n",
                           name, totals.request_count, name, totals.request_seconds, name,
                           totals.request_count);
    append_counts(text, "rbi_jobs_total", "Jobs that left a worker.", totals.jobs);
    append_heading(text, "rbi_job_seconds_total", "counter", "Time that they spent there.");
    g_string_append_printf(text, "rbi_job_seconds_total %f\n", totals.job_seconds);
}

static void append_memory(GString *text)
{
    g_autoptr(GBytes) sizes = file_read("/proc/self/statm", KIB, NULL);
    const char *resident = sizes ? strchr(bytes_text(sizes), ' ') : NULL;
    if (!resident)
        return;
    append_heading(text, "process_resident_memory_bytes", "gauge", "Without the workers'.");
    g_string_append_printf(text, "process_resident_memory_bytes %.0f\n",
                           g_ascii_strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE));
}

char *counters_render(GError **error)
{
    g_autoptr(json_t) runs = store_row(QUERY(runs, "count-by-status"), NULL, error);
    if (!runs)
        return NULL;
    GString *text = g_string_new(NULL);
    append_totals(text);
    append_heading(text, "rbi_runs", "gauge",
                   "Stored runs. Those that are queued are the backlog.");
    for (const char *const *status = RUN_STATUSES; *status; status++)
        g_string_append_printf(text, "rbi_runs{status=\"%s\"} %" JSON_INTEGER_FORMAT "\n", *status,
                               json_get_integer(runs, *status));
    append_memory(text);
    return g_string_free(text, FALSE);
}
