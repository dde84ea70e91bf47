/* What passes between machines, read both as a request and as an answer. What is accepted can be
 * written again, and then reads the same. */
#include "tests/fuzz/fuzz.h"

#include "execute/remote/message.h"

static GBytes *rewrite_job_request(GBytes *message, GError **error)
{
    g_autoptr(JobRequest) job_request = job_request_read(message, error);
    if (!job_request)
        return NULL;
    /* The hash becomes a key in Redis. */
    const char *hash = job_request->job.bars_sha256;
    require(strlen(hash) == 64 && strspn(hash, G_CSET_DIGITS "abcdef") == 64);
    return job_request_write(&job_request->job, job_request->variation, hash, error);
}

static GBytes *rewrite_answer(GBytes *message, GError **error)
{
    BacktestJob job = {.bars = &(Bars){.count = 3}};
    g_autoptr(Answer) answer = answer_read(message, &job, error);
    if (!answer)
        return NULL;
    if (answer->needs_bars)
        return answer_write_refusal(REFUSAL_NEEDS_BARS, "");
    require_clean(json_get_string(answer->worker, "worker"));
    require(answer->slots >= 1);
    return answer_write(answer->worker, &answer->limits, answer->outcome);
}

static void require_stable(GBytes *message, GBytes *(*rewrite)(GBytes *, GError **))
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) once = rewrite(message, &error);
    require_explained(once, error);
    require_clean(error ? error->message : "");
    g_autoptr(GBytes) twice = once ? rewrite(once, NULL) : NULL;
    require(!once || (twice && g_bytes_equal(once, twice)));
}

FUZZ(message)
{
    require_stable(input, rewrite_job_request);
    require_stable(input, rewrite_answer);
}
