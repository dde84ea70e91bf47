/* Attributes of values whose type is not known: listed ones, the script's own, and columns. */
#include <string.h>

#include "verify/checks/check.h"
#include "verify/checks/mistakes.h"
#include "verify/syntax/literal.h"

enum {
    MAX_SUGGESTIONS = 50, /* each one reads the whole table */
};

typedef struct {
    const Script *script;
    GHashTable *quoted; /* the words in its strings and keywords; made on first use */
    int suggestions;
    Verdict *verdict;
} Review;

/* Columns are named in strings and keywords, and so are the fields of a namedtuple. */
static void note_quoted(GHashTable *quoted, const Tree *tree, const Node *node)
{
    g_autofree char *text = node->kind == NODE_STRING             ? literal_text(tree, node)
                            : node->kind == NODE_KEYWORD_ARGUMENT ? g_strdup(node->first->name)
                                                                  : NULL;
    g_auto(GStrv) words = g_strsplit_set(text ?: "", " ,", -1);
    for (GStrv word = words; *word; word++)
        g_hash_table_add(quoted, g_ascii_strdown(*word, -1));
}

static bool is_quoted(Review *review, const char *name)
{
    const Tree *tree = review->script->tree;
    if (!review->quoted) {
        review->quoted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (guint i = 0; i < tree->nodes->len; i++)
            note_quoted(review->quoted, tree, tree->nodes->pdata[i]);
    }
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_hash_table_contains(review->quoted, lower);
}

static bool looks_like_bars(const Node *node)
{
    while (node_is(node, NODE_SUBSCRIPT) || words_contain("iloc loc", attribute_name(node)))
        node = node->first;
    const char *name = node ? node->name ?: attribute_name(node) : NULL;
    return name && (strstr(name, "data") || strstr(name, "df") ||
                    words_contain("bar bars candle frame prices row", name));
}

static bool is_column(Review *review, const Access *access)
{
    return !node_call(access->node) &&
           (g_ascii_isupper(*access->name) || words_contain(POLICY_COLUMNS, access->name) ||
            looks_like_bars(access->receiver) || is_quoted(review, access->name));
}

static bool is_indicator(const char *name)
{
    return words_contain(policy_module("pandas_ta")->members, name);
}

/* A module's members have their own check, and so have the indicators after `.ta`. */
static bool is_checked_elsewhere(const Script *script, const Access *access)
{
    return policy_module(names_library(script->names, access->receiver)) ||
           (g_strcmp0(attribute_name(access->receiver), "ta") == 0 && is_indicator(access->name));
}

static void refuse_unknown(Review *review, const Access *access)
{
    Spelling spelling = {.wrong = access->name};
    if (review->suggestions++ < MAX_SUGGESTIONS) {
        for (const Permission *row = POLICY_ATTRIBUTES; row->names; row++)
            if (row->use != USE_REFUSED)
                spelling_consider(&spelling, row->names);
        for (const Permission *row = POLICY_PACKAGE_ATTRIBUTES; row->names; row++)
            if (row->use == USE_FREE &&
                g_hash_table_contains(review->script->packages, row->module))
                spelling_consider(&spelling, row->names);
    }
    g_autofree char *question = spelling_question(&spelling);
    verdict_add(review->verdict, RULE_UNKNOWN_MEMBER, access->start,
                "`%.100s` is not a known attribute, and this script does not define it.%s",
                access->name, *question ? question : " If it is a column, write it as ['name'].");
}

static void check_public(Review *review, const Access *access)
{
    const Script *script = review->script;
    bool is_known = g_hash_table_contains(script->fields, access->name) ||
                    g_hash_table_contains(script->stored, access->name);
    if (!is_known && !mistake_is_known(script, access) && !is_checked_elsewhere(script, access) &&
        !is_column(review, access))
        refuse_unknown(review, access);
}

static void check_private(Review *review, const Access *access)
{
    const Script *script = review->script;
    bool is_own = script_is_self_or_super(script, access->receiver) ||
                  (script_is_class(script, access->receiver) &&
                   g_hash_table_contains(script->fields, access->name));
    bool is_renamed = is_own && !g_str_has_suffix(access->name, "__");
    if (g_str_has_prefix(access->name, "__") && !is_renamed)
        verdict_add(review->verdict, RULE_REFLECTION, access->start,
                    "`%.100s` starts with two underscores, and such attributes lead to the "
                    "interpreter's insides. If it is your own, use it on `self`.",
                    access->name);
    else if (!is_own)
        verdict_add(
            review->verdict, access->is_store ? RULE_TAMPERING : RULE_REFLECTION, access->start,
            "`%.100s` is private. Use it only on `self`, or drop the underscore.", access->name);
}

static void check_access(Review *review, const Access *access)
{
    const Permission *permission = script_attribute(review->script, access->name);
    bool is_public = *access->name != '_';
    if (is_public && script_owns(review->script, access))
        return;
    if (permission_is(permission, USE_REFUSED))
        refuse_use(review->verdict, permission, access->name, access->start);
    else if (!permission)
        (is_public ? check_public : check_private)(review, access);
}

static bool precedes_indicator(const Script *script G_GNUC_UNUSED, const Restricted *use)
{
    const Node *node = use->node;
    return node->field == FIELD_OBJECT && is_indicator(attribute_name(node->parent));
}

void check_attributes(const Script *script, Verdict *verdict)
{
    Review review = {.script = script, .verdict = verdict};
    for (guint i = 0; i < script->accesses->len; i++)
        check_access(&review, &g_array_index(script->accesses, Access, i));
    script_enforce(script, USE_ACCESSOR, precedes_indicator, verdict);
    g_clear_pointer(&review.quoted, g_hash_table_unref);
}
