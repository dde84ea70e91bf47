#include "results/result.h"

Result *result_read(const json_t *object)
{
    Result *result = result_from_json(object);
    /* The first release had only the library's rules, and this ratio only as a test of luck. */
    if (object && !result->rules)
        result->rules = g_strdup("library");
    if (!json_object_get(result->metrics.as_read, "sharpe_standard"))
        result->metrics.sharpe_standard = result->luck.sharpe.annual;
    if (result->verdict && !(result->verdict->grade && result->verdict->sentence))
        g_clear_pointer(&result->verdict, judgement_free);
    return result;
}

bool result_is_librarys(const Result *result)
{
    return g_strcmp0(result->rules, "library") == 0;
}

const char *result_tested_sha256(const Result *result)
{
    return result->tested_sha256 ?: result->data_sha256 ?: "";
}

bool judgement_is(const Judgement *verdict, const char *grade)
{
    return verdict && g_strcmp0(verdict->grade, grade) == 0;
}
