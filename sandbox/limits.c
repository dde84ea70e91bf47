#include "sandbox/limits.h"

#include "base/config.h"
#include "base/message.h"
#include "base/variables.h"

typedef struct {
    const char *name;
    const char *setting;
    const char *what, *unit, *advice;
} LimitRule;

static const LimitRule RULES[LIMIT_COUNT] = {
    [LIMIT_TIME] = {"time_seconds", "RBI_LIMIT_TIME", "time", " s",
                    "look for a loop that never ends, or " RAISE("timeout") " or"},
    [LIMIT_CPU] = {"cpu_seconds", "RBI_LIMIT_CPU", "CPU", " s",
                   "move heavy work from next() to init(), or raise"},
    [LIMIT_MEMORY] = {"memory_mib", "RBI_LIMIT_MEMORY", "memory", " MiB",
                      "use fewer bars or smaller arrays, or raise"},
    [LIMIT_THREADS] = {"threads", "RBI_LIMIT_THREADS", "thread", "", "start no threads, or raise"},
    [LIMIT_FILE_SIZE] = {"file_size_mib", "RBI_LIMIT_FILE_SIZE", "file size", " MiB",
                         "write no files, or raise"},
    [LIMIT_TMP_SIZE] = {"tmp_size_mib", "RBI_LIMIT_TMP_SIZE", "/tmp size", " MiB",
                        "write no files, or raise"},
    [LIMIT_TMP_FILES] = {"tmp_files", "RBI_LIMIT_TMP_FILES", "/tmp file count", "",
                         "write no files, or raise"},
    [LIMIT_OPEN_FILES] = {"open_files", "RBI_LIMIT_OPEN_FILES", "open files", "",
                          "open no files, or raise"},
    [LIMIT_OUTPUT] = {"output_mib", "RBI_LIMIT_OUTPUT", "output", " MiB",
                      "print less in next(), or raise"},
};

Limits limits_default(void)
{
    Limits limits;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        limits.of[limit] = variable_named(RULES[limit].setting)->by_default;
    return limits;
}

bool limits_from_settings(Limits *limits, double timeout, GError **error)
{
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (!config_read(RULES[limit].setting, &limits->of[limit], error))
            return false;
    if (timeout > 0)
        limits->of[LIMIT_TIME] = timeout;
    /* Otherwise a longer timeout would only lead to the CPU limit. */
    if (!config_get(RULES[LIMIT_CPU].setting))
        limits->of[LIMIT_CPU] = MAX(limits->of[LIMIT_CPU], limits->of[LIMIT_TIME]);
    return true;
}

bool limit_from_name(const char *name, Limit *limit)
{
    for (*limit = 0; *limit < LIMIT_COUNT; (*limit)++)
        if (g_strcmp0(name, RULES[*limit].name) == 0)
            return true;
    return false;
}

const char *limit_setting(Limit limit)
{
    return RULES[limit].setting;
}

bool limit_error(const Limits *limits, Limit limit, GError **error)
{
    const LimitRule *rule = &RULES[limit];
    return error_set(error, ERROR_STRATEGY, "the strategy hit the %s limit of %.15g%s\n%s %s",
                     rule->what, limits->of[limit], rule->unit, rule->advice, rule->setting);
}

json_t *limits_to_json(const Limits *limits)
{
    json_t *object = json_object();
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        json_object_set_new(object, RULES[limit].name, json_real(limits->of[limit]));
    return object;
}

bool limits_from_json(const json_t *object, Limits *limits)
{
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        double value = limits->of[limit] = json_get_number(object, RULES[limit].name);
        const Variable *row = variable_named(RULES[limit].setting);
        if (!(value >= row->least && value <= row->most))
            return false;
    }
    return true;
}
