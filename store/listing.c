#include "store/listing.h"

#include "base/grades.h"
#include "base/message.h"
#include "base/text.h"
#include "store/store.h"

const char *const RUN_STATUSES[] = {"done",   "failed",  "rejected", "awaiting_approval",
                                    "queued", "running", NULL};
static const char *const GRADES[] = {GRADE_INVALID, GRADE_NO_EVIDENCE, GRADE_WORTH_WATCHING, NULL};

typedef struct {
    const char *name;
    const char *order, *after; /* parts of listing.sql */
    const char *score;         /* a column, or NULL */
} Order;

#define BEST(name)                                                                                 \
    {                                                                                              \
        name, "order-best", "after-best", "by_" name                                               \
    }

static const Order ORDERS[] = {
    {"newest", "order-newest", "after-newest", NULL},
    {"oldest", "order-oldest", "after-oldest", NULL},
    BEST("return"),
    BEST("excess"),
    BEST("cagr"),
    BEST("sharpe"),
    BEST("sortino"),
    BEST("drawdown"),
    BEST("win_rate"),
    BEST("trades"),
};

static bool check_word(const char *flag, const char *word, const char *const *known, GError **error)
{
    if (!word || g_strv_contains(known, word))
        return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)known);
    return error_set(error, ERROR_INPUT, "%s is \"%s\"\ngive one of: %s", flag, EXCERPT(word, 40),
                     choices);
}

static const Order *find_order(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(ORDERS) + 1] = {NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(ORDERS); i++) {
        if (g_str_equal(ORDERS[i].name, name))
            return &ORDERS[i];
        names[i] = ORDERS[i].name;
    }
    check_word(SETTING("sort"), name, names, error);
    return NULL;
}

/* Puts the `parts`, without those that are NULL, in the place of `slot`. */
static void fill(GString *sql, const char *slot, const char *const *parts, gsize count)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (gsize i = 0; i < count; i++) {
        g_autofree char *part = parts[i] ? store_sql(QUERY(listing, parts[i])) : NULL;
        g_string_append(joined, part ?: "");
    }
    g_string_replace(sql, slot, joined->str, 0);
}

/* Left to itself, SQLite would take a filter's index, and sort all that it lets through. */
static char *build_query(const Listing *listing, const Order *order)
{
    const char *index = order->score && listing->account ? "index" : NULL;
    const char *const conditions[] = {
        listing->data ? "latest-on-data" : "latest",
        listing->account ? "account" : NULL,
        listing->status ? "status" : NULL,
        listing->verdict ? "grade" : NULL,
        listing->text ? "text" : NULL,
        listing->cursor ? order->after : NULL,
    };
    g_autofree char *query = store_sql(QUERY(listing, "query"));
    GString *sql = g_string_new(query);
    fill(sql, "{{index}}", &index, 1);
    fill(sql, "{{conditions}}", conditions, G_N_ELEMENTS(conditions));
    fill(sql, "{{order}}", &order->order, 1);
    g_string_replace(sql, "{{score}}", order->score ?: "0", 0);
    return g_string_free(sql, FALSE);
}

char *page_cursor(const GPtrArray *page, guint index)
{
    char *const *row = (char **)page->pdata + index * PAGE_COLUMNS;
    return g_strjoin("~", row[PAGE_SCORE], row[PAGE_CREATED], row[PAGE_RUN], NULL);
}

static bool add_cursor(json_t *arguments, const char *cursor, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(cursor, "~", 4);
    gint64 score = 0;
    if (g_strv_length(parts) != 3 ||
        !g_ascii_string_to_signed(parts[0], 10, G_MININT64, G_MAXINT64, &score, NULL))
        return error_set(error, ERROR_INPUT,
                         "the cursor is not one that rbi gave\npass the last page's \"next\"");
    json_object_update_new(arguments, json_pack("{s:I, s:o, s:o}", "score", (json_int_t)score,
                                                "created", json_clean_string(parts[1]), "run",
                                                json_clean_string(parts[2])));
    return true;
}

GPtrArray *page_find(const Listing *listing, GError **error)
{
    const Order *order = find_order(listing->sort ?: "newest", error);
    if (!order || !check_word(SETTING("status"), listing->status, RUN_STATUSES, error) ||
        !check_word(SETTING("verdict"), listing->verdict, GRADES, error))
        return NULL;
    g_autoptr(json_t) arguments = json_pack(
        "{s:s?, s:s?, s:s?, s:o, s:o, s:i}", "account", listing->account, "status", listing->status,
        "grade", listing->verdict, "data", json_clean_string(listing->data), "text",
        json_clean_string(listing->text), "limit", listing->limit);
    if (listing->cursor && !add_cursor(arguments, listing->cursor, error))
        return NULL;
    g_autofree char *sql = build_query(listing, order);
    return store_texts(sql, g_steal_pointer(&arguments), error);
}
