#include "verify/common/findings.h"

#include "base/text.h"

enum {
    MAX_FINDINGS = 1000,
    MAX_MESSAGE_CHARACTERS = 500,
};

/* High could do harm, medium could not run or be read, and low only advises. */
static const struct {
    const char *name;
    const char *severity;
} RULES[] = {
    [RULE_SIZE] = {"size", "medium"},
    [RULE_ENCODING] = {"encoding", "high"},
    [RULE_SYNTAX] = {"syntax", "medium"},
    [RULE_HIDDEN_TEXT] = {"hidden_text", "high"},
    [RULE_IMPORT] = {"import", "high"},
    [RULE_DYNAMIC_CODE] = {"dynamic_code", "high"},
    [RULE_REFLECTION] = {"reflection", "high"},
    [RULE_IO] = {"io", "high"},
    [RULE_TAMPERING] = {"tampering", "high"},
    [RULE_DRIVER] = {"driver", "medium"},
    [RULE_UNKNOWN_NAME] = {"unknown_name", "medium"},
    [RULE_UNKNOWN_MEMBER] = {"unknown_member", "medium"},
    [RULE_MISTAKE] = {"mistake", "low"},
};

struct Verdict {
    GArray *findings;
    GPtrArray *capabilities;
};

const char *rule_name(Rule rule)
{
    return RULES[rule].name;
}

static bool rule_refuses(Rule rule)
{
    return !g_str_equal(RULES[rule].severity, "low");
}

static void finding_clear(void *finding)
{
    g_free(((Finding *)finding)->message);
}

Verdict *verdict_new(void)
{
    Verdict *verdict = g_new0(Verdict, 1);
    verdict->findings = g_array_new(false, false, sizeof(Finding));
    g_array_set_clear_func(verdict->findings, finding_clear);
    verdict->capabilities = g_ptr_array_new();
    return verdict;
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    g_array_unref(verdict->findings);
    g_ptr_array_unref(verdict->capabilities);
    g_free(verdict);
}

static void append(Verdict *verdict, Rule rule, gsize start, const char *message)
{
    Finding finding = {
        .rule = rule, .start = start, .message = text_excerpt(message, MAX_MESSAGE_CHARACTERS)};
    g_array_append_val(verdict->findings, finding);
}

void verdict_add(Verdict *verdict, Rule rule, gsize start, const char *format, ...)
{
    if (verdict->findings->len == MAX_FINDINGS)
        append(verdict, RULE_SIZE, 0, "There are too many findings to list. Fix these first.");
    if (verdict->findings->len > MAX_FINDINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append(verdict, rule, start, message);
}

void verdict_add_capability(Verdict *verdict, const char *sentence)
{
    if (!g_ptr_array_find_with_equal_func(verdict->capabilities, sentence, g_str_equal, NULL))
        g_ptr_array_add(verdict->capabilities, (void *)sentence);
}

static int compare_starts(const void *left, const void *right)
{
    gsize a = ((const Finding *)left)->start;
    gsize b = ((const Finding *)right)->start;
    return (a > b) - (a < b);
}

void verdict_finish(Verdict *verdict, const char *code, gsize length)
{
    g_array_sort(verdict->findings, compare_starts);
    gsize at = text_mark_size(code, length);
    int line = 1;
    int column = 1;
    for (guint i = 0; i < verdict->findings->len; i++) {
        Finding *finding = &g_array_index(verdict->findings, Finding, i);
        for (; at < MIN(finding->start, length); at++) {
            bool starts_character = (code[at] & 0xc0) != 0x80;
            line += code[at] == '\n';
            column = code[at] == '\n' ? 1 : column + starts_character;
        }
        finding->line = line;
        finding->column = column;
    }
}

guint verdict_count(const Verdict *verdict)
{
    return verdict->findings->len;
}

const Finding *verdict_finding(const Verdict *verdict, guint index)
{
    return &g_array_index(verdict->findings, Finding, index);
}

bool verdict_passes(const Verdict *verdict)
{
    for (guint i = 0; i < verdict_count(verdict); i++)
        if (rule_refuses(verdict_finding(verdict, i)->rule))
            return false;
    return true;
}

static json_t *finding_to_json(const Finding *finding)
{
    return json_pack("{s:s, s:s, s:i, s:i, s:s}", "rule", rule_name(finding->rule), "severity",
                     RULES[finding->rule].severity, "line", finding->line, "column",
                     finding->column, "message", finding->message);
}

json_t *verdict_to_json(const Verdict *verdict)
{
    json_t *findings = json_array();
    for (guint i = 0; i < verdict_count(verdict); i++)
        json_array_append_new(findings, finding_to_json(verdict_finding(verdict, i)));
    json_t *capabilities = json_array();
    for (guint i = 0; i < verdict->capabilities->len; i++)
        json_array_append_new(capabilities, json_string(verdict->capabilities->pdata[i]));
    return json_pack("{s:s, s:o, s:o}", "verdict", verdict_passes(verdict) ? "pass" : "fail",
                     "findings", findings, "capabilities", capabilities);
}
