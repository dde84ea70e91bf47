#include "execute/lookahead/cleared_bars.h"

#include <string.h>

#define DIGEST_BYTES 32

static void add(GChecksum *checksum, const void *data, gsize size)
{
    g_checksum_update(checksum, data, (gssize)size);
}

/* Of all that bears on the first `count` tested bars. */
static void find_digest(const Evidence *evidence, gsize count, guint8 *digest)
{
    const Bars *given = evidence->job.bars;
    const Backtest *full = evidence->full;
    gsize rows = false_future_start(given, evidence_real(evidence), count - 1), orders = 0;
    while (orders < full->order_count && full->orders[orders].bar < (double)count)
        orders++;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    add(checksum, evidence->job.code, strlen(evidence->job.code));
    add(checksum, evidence->tested->time, count * sizeof(gint64));
    for (guint column = 0; column < given->column_count; column++)
        add(checksum, given->columns[column], rows * sizeof(double));
    add(checksum, full->orders, orders * sizeof(Order));
    g_checksum_get_digest(checksum, digest, &(gsize){DIGEST_BYTES});
}

void cleared_bars_read(const GByteArray *memo, const Evidence *evidence, bool *is_checked)
{
    gsize count = memo->len - MIN(memo->len, DIGEST_BYTES);
    if (count == 0 || count >= evidence->tested->count)
        return;
    guint8 digest[DIGEST_BYTES];
    find_digest(evidence, count, digest);
    if (memcmp(digest, memo->data, DIGEST_BYTES) != 0)
        return;
    for (gsize bar = 0; bar < count; bar++)
        is_checked[bar] = memo->data[DIGEST_BYTES + bar] == 1;
}

/* The last bar has no future to hide, and may be only a part of one. */
void cleared_bars_write(GByteArray *memo, const Evidence *evidence, const bool *is_checked)
{
    gsize count = evidence->tested->count - 1;
    g_byte_array_set_size(memo, (guint)(DIGEST_BYTES + count));
    find_digest(evidence, count, memo->data);
    for (gsize bar = 0; bar < count; bar++)
        memo->data[DIGEST_BYTES + bar] = is_checked[bar];
}
