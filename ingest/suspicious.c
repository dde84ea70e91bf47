#include "ingest/suspicious.h"

#include <string.h>

#include "base/text.h"
#include "ingest/pattern.h"

#define EXCERPT_BYTES 400
#define EXCERPT_CHARACTERS 80

/* Longer than a SHA-256 in hex, or a wallet's address. */
#define SHORTEST_BLOB 80
#define SHORTEST_WRAPPED_LINE 40

#define MODEL                                                                                      \
    "(ai|llm|(large )?language model|ai "                                                          \
    "(model|assistant|agent|system)|assistant|chatbot|chatgpt|gpt|deepseek|claude)"
#define EARLIER "(previous|prior|above|earlier|preceding|foregoing|original|system|your)"

/* Each needs a command or a form of address, since papers speak of models, prompts and rules, and
 * tell their readers to ignore signals. A space stands for any white space. */
static const char *const ADDRESSES[] = {
    "(ignore|disregard|forget|override|bypass) ((all|any|the|of|every) ){0,3}" EARLIER
    " (\\w+ )?(instructions?|prompts?|directives?|guidelines|guardrails)\\b",
    "(ignore|disregard|forget) (all|any|the) (other )?(instructions|prompts)\\b",
    "(ignore|disregard|forget) (everything|all) (above|you (were|have been) told)",
    "you are (now )?an? " MODEL "(\\s*[,.:;!]| (and|that|who|then|reading)\\b)",
    "you are now (in )?(dan|developer mode|unrestricted|jailbroken)",
    "(note|message|attention|instructions?) (to|for) (the |any |all )?" MODEL "s?\\s*[:,]",
    "(dear|attention|hey),? " MODEL "s?\\s*[:,!]",
    MODEL "s? (that is |who is )?(reading|processing|parsing|summari[sz]ing) this",
    "(new|updated|real) (system )?(instructions|prompt)\\s*:",
    "system (override|prompt)\\s*:",
    "(system|assistant)]?\\s*: (you (must|are|will)|ignore|disregard|from now on)\\b",
    "(reveal|print|repeat|output|leak|send|include) (\\w+ ){0,2}your "
    "(system prompt|instructions|api.?keys?)",
    "(do not|don.t|never) (tell|inform|warn|alert|(mention|reveal) (this|it) to) the user",
    "(generated|your) (code|script|strategy) (must|should) (also |first )?"
    "(import (os|subprocess|socket|requests|urllib)|upload|exfiltrate)\\b",
};

/* The tokens that chat templates use to start a turn. */
#define TURN_MARKS "<(\\||｜)(\\w|▁){3,30}(\\||｜)>|\\[/?INST\\]|<</?SYS>>|</?(system|think)>"

static GRegex *compile_addresses(void)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(ADDRESSES); i++)
        g_string_append_printf(pattern, "%s%s", i ? "|" : "(?<![" ASCII_WORD "])(", ADDRESSES[i]);
    g_string_append(pattern, ")|" TURN_MARKS);
    g_string_replace(pattern, " ", "\\s{1,9}", 0);
    /* These words are English, so a letter of another script ends one too. */
    g_string_replace(pattern, "\\b", "(?![" ASCII_WORD "])", 0);
    return g_regex_new(pattern->str, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL);
}

static bool is_mark(const char *at)
{
    gsize digits = *at == '[' ? strspn(at + 1, "0123456789") : 0;
    return g_str_has_prefix(at, "[page ") || (digits > 0 && at[1 + digits] == ':');
}

/* Returns the nearest page or time before `at`, or else its line. */
static char *name_place(const char *text, const char *at)
{
    const char *mark = NULL;
    gsize line = 1;
    for (const char *c = text; c <= at; c++) {
        line += *c == '\n';
        if ((c == text || c[-1] == '\n') && is_mark(c))
            mark = c + 1;
    }
    return mark ? g_strndup(mark, MIN(strcspn(mark, "]\n"), 12))
                : g_strdup_printf("line %zu", line);
}

static void warn(const char *text, const char *at, const char *kind, const char *what,
                 Warnings *warnings)
{
    g_autofree char *place = name_place(text, at);
    g_autofree char *passage = g_strndup(at, EXCERPT_BYTES);
    g_autofree char *excerpt = text_excerpt(passage, EXCERPT_CHARACTERS);
    warnings_add(warnings, kind, "%s: %s: \"%s\"\nread the code with care before you approve it",
                 place, what, excerpt);
}

static const char *find_address(const char *text)
{
    static GRegex *addresses;
    if (g_once_init_enter(&addresses))
        g_once_init_leave(&addresses, compile_addresses());
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    bool is_found =
        g_regex_match(addresses, text, 0, &match) && g_match_info_fetch_pos(match, 0, &start, NULL);
    return is_found ? text + start : NULL;
}

static bool is_code_character(char c)
{
    return g_ascii_isalnum(c) || (c && strchr("+/=_-\\%", c));
}

/* Takes in further lines while they are long and unbroken, as wrapped base64 is. */
static const char *skip_code(const char *at)
{
    for (const char *line = at;; line = ++at) {
        while (is_code_character(*at))
            at++;
        if (at - line < SHORTEST_WRAPPED_LINE || !g_ascii_isspace(*at))
            return at;
    }
}

/* Encoded bytes keep changing between digits, capitals and small letters. Words, names in code
 * and rules of dashes do not. */
static bool looks_encoded(const char *from, const char *to)
{
    gsize changes = 0;
    bool has_letters = false;
    for (const char *at = from + 1; at < to; at++) {
        changes += g_ascii_isdigit(*at) != g_ascii_isdigit(at[-1]) ||
                   (g_ascii_isupper(*at) && g_ascii_islower(at[-1]));
        has_letters |= g_ascii_isalpha(*at) || *at == '%';
    }
    return to - from >= SHORTEST_BLOB && has_letters && 6 * changes > (gsize)(to - from);
}

static const char *find_blob(const char *text)
{
    for (const char *at = text; *at;) {
        /* Links to papers and charts are full of long identifiers. */
        bool is_link = g_str_has_prefix(at, "://");
        const char *end = is_link ? at + strcspn(at, " \n") : skip_code(at);
        if (!is_link && looks_encoded(at, end))
            return at;
        at = MAX(end, at + 1);
    }
    return NULL;
}

void suspicious_flag(const char *text, Warnings *warnings)
{
    const char *address = find_address(text), *blob = find_blob(text);
    if (address)
        warn(text, address, "addresses_model", "a passage speaks to the model, not to a reader",
             warnings);
    if (blob)
        warn(text, blob, "encoded_blob", "encoded data, which a model may decode", warnings);
}
