#include "jobs/fleet/claims.h"

#include "base/file.h"
#include "execute/remote/keys.h"

#define BLOCK_MS 250

/* From the stream's start, since callers may have posted before any worker came. */
bool claims_make_group(const Claimant *claimant, GError **error)
{
    redis_add(claimant->redis, "XGROUP CREATE " KEY_JOBS " " GROUP " 0 MKSTREAM");
    return redis_do(claimant->redis, error);
}

/* An entry is [ID, ["ticket", TICKET]]. One without a ticket has no request, and so is dropped. */
static void read_entry(const redisReply *entry, Claim *claim)
{
    g_strlcpy(claim->entry, redis_string(redis_element(entry, 0)) ?: "", sizeof claim->entry);
    g_strlcpy(claim->ticket, redis_string(redis_element(redis_element(entry, 1), 1)) ?: "",
              sizeof claim->ticket);
}

bool claim_abandoned(const Claimant *claimant, Claim *claim, GError **error)
{
    *claim = (Claim){0};
    redis_add(claimant->redis, "XPENDING " KEY_JOBS " " GROUP " IDLE %d - + 1",
              remote_lease_ms(claimant->settings));
    g_autoptr(redisReply) pending = redis_flush(claimant->redis, error);
    const char *id = redis_string(redis_element(redis_element(pending, 0), 0));
    if (!id)
        return pending != NULL;

    /* Of several workers that saw it, only the first still finds it idle. */
    redis_add(claimant->redis, "XCLAIM " KEY_JOBS " " GROUP " %s %d %s", claimant->consumer,
              remote_lease_ms(claimant->settings), id);
    g_autoptr(redisReply) won = redis_flush(claimant->redis, error);
    if (redis_count(won) > 0) {
        read_entry(redis_element(won, 0), claim);
        g_strlcpy(claim->entry, id, sizeof claim->entry); /* Redis 6 gives none for a deleted one */
        long long deliveries = redis_integer(redis_element(redis_element(pending, 0), 3));
        claim->earlier_attempts = (int)CLAMP(deliveries, 0, 1000);
    }
    return won != NULL;
}

bool claim_new(const Claimant *claimant, Claim *claim, GError **error)
{
    *claim = (Claim){0};
    redis_add(claimant->redis,
              "XREADGROUP GROUP " GROUP " %s COUNT 1 BLOCK %d STREAMS " KEY_JOBS " >",
              claimant->consumer, BLOCK_MS);
    g_autoptr(redisReply) streams = redis_flush(claimant->redis, error);
    read_entry(redis_element(redis_element(redis_element(streams, 0), 1), 0), claim);
    return streams != NULL;
}

/* JUSTID leaves the count of attempts alone. */
bool claim_renew(const Claimant *claimant, const Claim *claim, bool *is_wanted, GError **error)
{
    redis_add(claimant->redis, "XCLAIM " KEY_JOBS " " GROUP " %s 0 %s JUSTID", claimant->consumer,
              claim->entry);
    redis_add(claimant->redis, "EXISTS " KEY_REQUEST, claim->ticket);
    g_autoptr(redisReply) is_there = redis_flush(claimant->redis, error);
    *is_wanted = !is_there || redis_integer(is_there);
    return is_there != NULL;
}

bool claim_settle(const Claimant *claimant, const Claim *claim, GBytes *answer, GError **error)
{
    Redis *redis = claimant->redis;
    redis_add(redis, "MULTI");
    if (answer) {
        redis_add(redis, "RPUSH " KEY_ANSWER " %b", claim->ticket, bytes_text(answer),
                  g_bytes_get_size(answer));
        redis_add(redis, "EXPIRE " KEY_ANSWER " %d", claim->ticket, ANSWER_SECONDS);
        redis_add(redis, "DEL " KEY_REQUEST, claim->ticket);
    }
    redis_add(redis, "XACK " KEY_JOBS " " GROUP " %s", claim->entry);
    redis_add(redis, "XDEL " KEY_JOBS " %s", claim->entry);
    redis_add(redis, "EXEC");
    return redis_do(redis, error);
}

bool claim_hand_back(const Claimant *claimant, const Claim *claim, bool counts_as_attempt,
                     GError **error)
{
    redis_add(claimant->redis, "XCLAIM " KEY_JOBS " " GROUP " %s 0 %s IDLE %d RETRYCOUNT %d JUSTID",
              claimant->consumer, claim->entry, remote_lease_ms(claimant->settings),
              claim->earlier_attempts + counts_as_attempt);
    return redis_do(claimant->redis, error);
}

bool slots_announce(const Claimant *claimant, const char *id, int count, GError **error)
{
    long long now = redis_now(claimant->redis, error);
    if (now < 0)
        return false;
    redis_add(claimant->redis, "ZREMRANGEBYSCORE " KEY_SLOTS " -inf %lld", now);
    for (int slot = 0; slot < count; slot++)
        redis_add(claimant->redis, "ZADD " KEY_SLOTS " %lld %s/%d",
                  now + remote_lease_ms(claimant->settings), id, slot);
    return redis_do(claimant->redis, error);
}

bool slots_withdraw(const Claimant *claimant, const char *id, int count, GError **error)
{
    for (int slot = 0; slot < count; slot++)
        redis_add(claimant->redis, "ZREM " KEY_SLOTS " %s/%d", id, slot);
    return redis_do(claimant->redis, error);
}
