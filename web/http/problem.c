#include "web/http/problem.h"

#include "jobs/schedule/schedule.h"
#include "store/quota.h"

static const ProblemForm FORMS[] = {
    [PROBLEM_BAD_REQUEST] = {400, "bad_request"},
    [PROBLEM_UNAUTHENTICATED] = {401, "unauthenticated"},
    [PROBLEM_FORBIDDEN] = {403, "forbidden"},
    [PROBLEM_NOT_FOUND] = {404, "not_found"},
    [PROBLEM_METHOD] = {405, "method_not_allowed"},
    [PROBLEM_CONFLICT] = {409, "conflict"},
    [PROBLEM_STALE_CODE] = {409, "stale_code"},
    [PROBLEM_TOO_LARGE] = {413, "too_large"},
    [PROBLEM_TYPE] = {415, "unsupported_type"},
    [PROBLEM_HOST] = {421, "wrong_host"},
    [PROBLEM_KEY_REUSED] = {422, "key_reused"},
    [PROBLEM_LIMIT] = {429, "limit_reached"},
    [PROBLEM_UNAVAILABLE] = {503, "unavailable"},
};

static GQuark problem_quark(void)
{
    return g_quark_from_static_string("rbi-problem");
}

bool problem_set(GError **error, Problem problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(problem_quark(), (int)problem, format, arguments));
    va_end(arguments);
    return false;
}

ProblemForm problem_form(const GError *error)
{
    if (error->domain == problem_quark())
        return FORMS[error->code];
    if (error->domain == SCHEDULE_NOT_FOUND)
        return FORMS[PROBLEM_NOT_FOUND];
    if (error->domain == QUOTA_ERROR)
        return FORMS[PROBLEM_LIMIT];
    if (error->domain != RBI_ERROR || error->code == ERROR_UNAVAILABLE)
        return FORMS[PROBLEM_UNAVAILABLE];
    return FORMS[error->code == ERROR_INPUT ? PROBLEM_BAD_REQUEST : PROBLEM_CONFLICT];
}

json_t *problem_list_codes(void)
{
    json_t *codes = json_array();
    for (gsize i = 0; i < G_N_ELEMENTS(FORMS); i++)
        json_array_append_new(codes, json_string(FORMS[i].code));
    return codes;
}
