#include "llm/failure.h"

#include "base/provider_words.h"
#include "base/text.h"
#include "llm/truncation.h"

#define TRY_LATER "try again later"
#define CHECK_URL "check RBI_LLM_URL: it is the base URL, which often ends in /v1"
#define MORE_CONTEXT                                                                               \
    "give the server a larger context (OLLAMA_CONTEXT_LENGTH, or llama-server -c), or choose "     \
    "another model"
#define TOO_LONG                                                                                   \
    "context.{0,20}(length|size|window)|too (long|large)|too many tokens|input token|"             \
    "maximum (model|prompt) length|reduce the length"
#define UNKNOWN_MODEL                                                                              \
    "model.{0,100}(not (exist|found)|decommissioned)|(unknown|invalid|valid|no such) model|"       \
    "model names|model_not_found"

/* The first row that fits. A pattern is looked for in the refusal's clues. */
static const struct {
    long from, to;
    const char *pattern, *cause, *advice;
    Retry retry;
    Blame blame;
} STATUSES[] = {
    {300, 399, NULL, "the model's server redirects elsewhere, and a key never follows a redirect",
     "set RBI_LLM_URL to the final address", RETRY_NEVER, BLAME_ENDPOINT},
    {400, 400, "API.?key", "the model's server refused the key", NULL, RETRY_NEVER, BLAME_ENDPOINT},
    {400, 429, "insufficient_quota|credit balance", "the model's account has no balance left",
     "top it up", RETRY_NEVER, BLAME_ENDPOINT},
    {400, 400, "content_filter", "the provider's content filter refused the request",
     "use another source or another model", RETRY_NEVER, BLAME_TRY},
    {413, 429, "too large.*per min", "the request is more than the model's plan allows in a minute",
     "move to a larger plan, or choose another model", RETRY_SHORTER, BLAME_TRY},
    {400, 400, TOO_LONG, "the request is too long for the model", MORE_CONTEXT, RETRY_SHORTER,
     BLAME_TRY},
    {413, 413, NULL, "the request is too long for the model", MORE_CONTEXT, RETRY_SHORTER,
     BLAME_TRY},
    {422, 422, TOO_LONG "|`inputs`", "the request is too long for the model", MORE_CONTEXT,
     RETRY_SHORTER, BLAME_TRY},
    {400, 400, UNKNOWN_MODEL, "the server does not know this model",
     "set RBI_LLM_MODEL to a name that it serves", RETRY_NEVER, BLAME_TRY},
    {404, 404, "model", "the server does not have this model",
     "set RBI_LLM_MODEL to a name that it serves; with Ollama, run ollama pull first", RETRY_NEVER,
     BLAME_ENDPOINT},
    {404, 404, "deployment", "the server has no such deployment",
     "check its name in RBI_LLM_URL or RBI_LLM_MODEL", RETRY_NEVER, BLAME_ENDPOINT},
    {404, 405, NULL, "there is no chat endpoint at this address", CHECK_URL, RETRY_NEVER,
     BLAME_ENDPOINT},
    {401, 401, NULL, "the model's server refused the key", NULL, RETRY_NEVER, BLAME_ENDPOINT},
    {402, 402, NULL, "the model's account has no balance left", "top it up", RETRY_NEVER,
     BLAME_ENDPOINT},
    {403, 403, NULL, "the model's server denies access", NULL, RETRY_NEVER, BLAME_TRY},
    {408, 408, NULL, "the model's server timed out", TRY_LATER, RETRY_LATER, BLAME_TRY},
    {422, 422, NULL, "the model's server found a parameter invalid",
     "check RBI_LLM_MODEL and RBI_LLM_MAX_TOKENS", RETRY_NEVER, BLAME_TRY},
    {429, 429, NULL, "the model's rate limit was reached", TRY_LATER, RETRY_LATER, BLAME_TRY},
    {400, 499, NULL, "the model's server refused the request",
     "check RBI_LLM_URL and RBI_LLM_MODEL", RETRY_NEVER, BLAME_TRY},
    {503, 503, NULL, "the model's server is overloaded", TRY_LATER, RETRY_LATER, BLAME_TRY},
    {0, 999, NULL, "the model's server failed", TRY_LATER, RETRY_LATER, BLAME_TRY},
};

static const struct {
    const char *advice;
    Retry retry;
    Blame blame;
} ENDS[] = {
    [HTTP_BAD_URL] = {CHECK_URL, RETRY_NEVER, BLAME_ENDPOINT},
    [HTTP_UNREACHABLE] = {"check the network, RBI_LLM_URL, and that a local server is running",
                          RETRY_ONCE, BLAME_TRY},
    [HTTP_UNTRUSTED] = {"check RBI_LLM_URL, or name your authority's file in CURL_CA_BUNDLE",
                        RETRY_NEVER, BLAME_ENDPOINT},
    [HTTP_BROKEN] = {TRY_LATER, RETRY_LATER, BLAME_TRY},
    [HTTP_STALLED] = {TRY_LATER ", or raise RBI_LLM_STALL for a slow local model", RETRY_LATER,
                      BLAME_TRY},
    [HTTP_TIMED_OUT] = {TRY_LATER ", or raise RBI_LLM_TIMEOUT", RETRY_NEVER, BLAME_TRY},
    [HTTP_TOO_LARGE] = {"lower RBI_LLM_MAX_TOKENS", RETRY_NEVER, BLAME_ANSWER},
    [HTTP_TOO_MANY_REDIRECTS] = {CHECK_URL, RETRY_NEVER, BLAME_ENDPOINT},
};

static const struct {
    const char *reason, *cause, *advice;
    Retry retry;
    Blame blame;
} FINISHES[] = {
    {"length", "the model's answer was cut off at the token limit",
     "reasoning counts too: raise RBI_LLM_MAX_TOKENS, or a local server's context size",
     RETRY_WITH_MORE_TOKENS, BLAME_ANSWER},
    {"content_filter", "the provider's content filter cut off the answer",
     "use another source or another model", RETRY_NEVER, BLAME_ANSWER},
    {"insufficient_system_resource", "the provider ran short of resources and cut off the answer",
     TRY_LATER, RETRY_LATER, BLAME_TRY},
    {NULL, "the model stopped before the answer was complete", "try again, or use another model",
     RETRY_ONCE, BLAME_TRY},
};

static Failure from_refusal(const Endpoint *endpoint, const Refusal *refusal)
{
    gsize row = 0;
    while (row + 1 < G_N_ELEMENTS(STATUSES) &&
           (refusal->status < STATUSES[row].from || refusal->status > STATUSES[row].to ||
            !refusal_says(refusal, STATUSES[row].pattern ?: "")))
        row++;
    g_autofree char *quoted =
        provider_words_quote("the model's server", refusal->status, refusal->message);
    char *cause = g_strdup_printf("%s (HTTP %ld)%s", STATUSES[row].cause, refusal->status, quoted);
    return (Failure){cause, STATUSES[row].advice ?: endpoint->key_advice, STATUSES[row].retry,
                     STATUSES[row].blame};
}

/* Asking for more tokens cannot help. A shorter prompt can, if it took most of a shared limit. */
static Failure from_server_limit(const Request *request, const json_t *usage)
{
    if (request->limit == LIMIT_SHARED &&
        json_get_integer(usage, "prompt_tokens") > json_get_integer(usage, "completion_tokens"))
        return (Failure){g_strdup("the request left the model too little room for its answer"),
                         MORE_CONTEXT, RETRY_SHORTER, BLAME_TRY};
    return (Failure){g_strdup("the model's answer was cut off at the server's own token limit"),
                     "choose a model or a plan that allows longer answers", RETRY_ONCE,
                     BLAME_ANSWER};
}

static Failure from_finish(const char *reason)
{
    gsize row = 0;
    while (FINISHES[row].reason && !g_str_equal(FINISHES[row].reason, reason))
        row++;
    return (Failure){
        g_strdup_printf("%s (finish_reason \"%s\")", FINISHES[row].cause, EXCERPT(reason, 40)),
        FINISHES[row].advice, FINISHES[row].retry, FINISHES[row].blame};
}

Failure failure_find(const Request *request, const HttpResponse *response, const Refusal *refusal,
                     const Stream *stream)
{
    if (refusal)
        return from_refusal(request->endpoint, refusal);
    if (stream->is_garbled)
        return (Failure){g_strdup("the model's stream held an event that is not JSON"), TRY_LATER,
                         RETRY_LATER, BLAME_TRY};
    if (truncation_is_shown(request, stream))
        return (Failure){g_strdup("the server read only a part of the request"), MORE_CONTEXT,
                         RETRY_SHORTER, BLAME_TRY};
    if (request->limit != LIMIT_CHOSEN && g_strcmp0(stream->finish_reason, "length") == 0)
        return from_server_limit(request, stream->usage);
    if (stream->finish_reason)
        return g_str_equal(stream->finish_reason, "stop") ? (Failure){0}
                                                          : from_finish(stream->finish_reason);
    if (response->end != HTTP_COMPLETE)
        return (Failure){g_strdup(response->problem), ENDS[response->end].advice,
                         ENDS[response->end].retry, ENDS[response->end].blame};
    if (stream->events == 0 && stream->other->len > 0)
        return (Failure){g_strdup("the server's answer is not a chat completion"), CHECK_URL,
                         RETRY_NEVER, BLAME_ENDPOINT};
    return (Failure){g_strdup("the model's stream broke off before the answer was complete"),
                     TRY_LATER, RETRY_LATER, BLAME_TRY};
}
