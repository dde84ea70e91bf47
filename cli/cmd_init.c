#include <string.h>
#include <unistd.h>

#include "base/config.h"
#include "base/file.h"
#include "base/log.h"
#include "base/secrets.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "llm/setup.h"

/* A terminal cuts a line at 4,095 bytes, so what it has cut is refused. */
#define LONGEST_VALUE 4000

static char *preset_name, *url, *model;
static gboolean no_key, no_test;

static const GOptionEntry OPTIONS[] = {
    {"preset", 0, 0, G_OPTION_ARG_FILENAME, &preset_name, "A provider that rbi knows",
     "deepseek|openrouter|ollama"},
    {"url", 0, 0, G_OPTION_ARG_FILENAME, &url, "The base URL of any OpenAI-style endpoint", "URL"},
    {"model", 0, 0, G_OPTION_ARG_FILENAME, &model, "The model's name there (the preset's)", "NAME"},
    {"no-key", 0, 0, G_OPTION_ARG_NONE, &no_key, "The endpoint takes no key; read none", NULL},
    {"no-test", 0, 0, G_OPTION_ARG_NONE, &no_test, "Save without asking the model", NULL},
    {NULL},
};

/* No message quotes the value, which may be a key that was pasted in the wrong place. */
static bool check_value(const char *what, const char *value, const char *pattern, GError **error)
{
    if (value && strlen(value) > LONGEST_VALUE)
        return error_set(error, ERROR_INPUT, "%s is too long\ngive up to %d bytes", what,
                         LONGEST_VALUE);
    if (value && !(g_utf8_validate(value, -1, NULL) &&
                   g_regex_match_simple(pattern, value, G_REGEX_DOLLAR_ENDONLY, 0)))
        return error_set(error, ERROR_INPUT,
                         "%s is empty, or has a character that cannot be in it\n"
                         "give it alone, on one line, without quotes",
                         what);
    return true;
}

static bool check_choice(GError **error)
{
    if (!preset_name && !url)
        return error_set(error, ERROR_INPUT,
                         "there is no terminal to ask which model to use\n"
                         "give --preset NAME, or --url URL and --model NAME, and pipe in any key");
    if (!preset_find(preset_name))
        return error_set(error, ERROR_INPUT, "there is no such preset\ngive %s; or --url",
                         OPTIONS[0].description);
    if (!preset_name && !model)
        return error_set(error, ERROR_INPUT, "the model has no name\ngive one with --model");
    return check_value("the URL", url, "^[^\\s\\p{C}'\"]+$", error) &&
           check_value("the model's name", model, "^[^\\p{C}'\"]+$", error);
}

static bool ask_server(GError **error)
{
    int count = 0;
    output_text("Where should rbi find its model?\n\n");
    for (; PRESETS[count].name; count++)
        output_text("  %d  %-11s %s\n", count + 1, PRESETS[count].name, PRESETS[count].url);
    output_text("  %d  %-11s any OpenAI-style endpoint\n\n", count + 1, "other");
    for (;;) {
        g_autofree char *answer = terminal_ask("Number or name [1]", error);
        if (!answer)
            return false;
        gint64 number = 1;
        if (g_ascii_string_to_signed(*answer ? answer : "1", 10, 1, count + 1, &number, NULL)) {
            g_free(answer);
            answer = g_strdup(PRESETS[number - 1].name ?: "other");
        }
        if (g_str_equal(answer, "other")) {
            url = terminal_ask("Its base URL, such as http://localhost:8080/v1", error);
            return url != NULL;
        }
        if (preset_find(answer)) {
            preset_name = g_steal_pointer(&answer);
            return true;
        }
    }
}

static bool ask_model(GError **error)
{
    g_autofree char *question = preset_name
                                    ? g_strdup_printf("Model [%s]", preset_find(preset_name)->model)
                                    : g_strdup("The model's name there");
    do {
        g_autofree char *answer = terminal_ask(question, error);
        if (!answer)
            return false;
        model = *answer ? g_steal_pointer(&answer) : NULL;
    } while (!model && !preset_name);
    return true;
}

/* What flags have settled is not asked again. */
static bool ask_choice(GError **error)
{
    if (preset_name || (url && model))
        return true;
    output_to_stderr(true);
    bool ok = (url || ask_server(error)) && (model || ask_model(error));
    output_to_stderr(false);
    return ok;
}

/* Returns "" if none is given. */
static char *read_key(const Endpoint *endpoint, GError **error)
{
    if (no_key || (!url && !endpoint->needs_key))
        return g_strdup("");
    if (isatty(STDIN_FILENO))
        return terminal_ask_secret(endpoint->key         ? "Key, not shown [the one that is set]"
                                   : endpoint->needs_key ? "Key, not shown"
                                                         : "Key, not shown [none]",
                                   error);
    g_autoptr(GBytes) bytes = file_read_advising("-", 64 * KIB, "give the key alone", error);
    char *text = bytes ? text_decode(bytes, "the key", error) : NULL;
    return text ? g_strstrip(text) : NULL;
}

static bool set_key(Endpoint *endpoint, const char *key, GError **error)
{
    secrets_add(key);
    endpoint->key = no_key ? NULL : *key ? key : endpoint->key;
    if (endpoint->needs_key && !endpoint->key)
        return error_set(error, ERROR_INPUT, "%s needs a key\n%s", endpoint->url,
                         "type it when asked, or pipe it in: rbi init --preset NAME < FILE");
    return check_value("the key", endpoint->key, "^[!#-&(-~]+$", error);
}

/* Advice that is written for a run names the settings, which are flags here. */
static int fail(GError **error)
{
    g_autoptr(GError) cause = g_steal_pointer(error);
    g_autoptr(GString) message = g_string_new(cause->message);
    g_string_replace(message, "RBI_LLM_URL", "--url", 0);
    g_string_replace(message, "RBI_LLM_MODEL", "--model", 0);
    g_string_replace(message, "put any key in RBI_LLM_KEY", "leave any key out of it", 0);
    error_set(error, cause->code, "%s\nnothing was saved", message->str);
    return cause->code;
}

static void print_outcome(const json_t *outcome)
{
    const json_t *test = json_object_get(outcome, "test");
    if (json_is_object(test))
        output_styled(STYLE_GOOD, "%s answered in %.1f s.\n",
                      json_get_string(test, "model") ?: json_get_string(outcome, "model"),
                      json_get_number(test, "seconds"));
    output_text("Saved in %s%s.\n", json_get_string(outcome, "config"),
                json_get_flag(outcome, "has_key") ? " with its key, for you alone to read" : "");
    output_warnings(json_object_get(outcome, "warnings"));
    output_text("Next: rbi run --text \"Buy when RSI(2) is under 10; sell when it is over 70\"\n");
}

static int init_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words =
        command_parse(arguments, (const GOptionEntry *[]){OPTIONS, NULL}, 0, 0, error);
    if (!words || (isatty(STDIN_FILENO) && !ask_choice(error)) || !check_choice(error))
        return ERROR_INPUT;
    g_autoptr(Endpoint) endpoint = endpoint_new(preset_find(preset_name), url, model, error);
    g_autofree char *key = endpoint ? read_key(endpoint, error) : NULL;
    if (!key || !set_key(endpoint, key, error))
        return fail(error);

    if (!no_test)
        log_step("test", "asking %s at %s for one word", endpoint->model, endpoint->url);
    g_autoptr(json_t) test = no_test ? json_null() : setup_try(endpoint, error);
    json_t *warnings =
        test ? setup_save(&(Choice){preset_name, url, model}, endpoint, error) : NULL;
    if (!warnings)
        return fail(error);

    g_autofree char *path = config_path();
    g_autoptr(json_t) outcome =
        json_pack("{s:o, s:s, s:s, s:b, s:O, s:o}", "config", json_clean_string(path), "url",
                  endpoint->url, "model", endpoint->model, "has_key", endpoint->key != NULL, "test",
                  test, "warnings", warnings);
    if (!output_if_json(outcome))
        print_outcome(outcome);
    return 0;
}

const Command cmd_init = {
    .name = "init",
    .rank = 5,
    .usage = "[--preset NAME] [--url URL] [--model NAME] [OPTION...]",
    .summary = "Set up a model, test it, and save it in the config file",
    .details = "On a terminal it asks. Otherwise the flags choose, and the key is read from\n"
               "standard input. Nothing is saved unless the model answers.\n\n"
               "  rbi init --preset deepseek < key.txt\n"
               "  rbi init --url http://localhost:8080/v1 --model qwen3 --no-key\n",
    .main = init_main,
};
