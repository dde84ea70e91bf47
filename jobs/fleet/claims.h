/* A worker's side of the stream in execute/remote/keys.h. Each call is false only on an error. */
#pragma once

#include "execute/remote/redis.h"
#include "execute/remote/settings.h"

/* An entry that this worker has taken. */
typedef struct {
    char entry[48], ticket[48]; /* both are empty if there is none */
    int earlier_attempts;
} Claim;

typedef struct {
    Redis *redis;
    const RemoteSettings *settings;
    const char *consumer;
} Claimant;

bool claims_make_group(const Claimant *claimant, GError **error);

/* Takes an entry whose worker has been silent for the lease, if there is one. */
bool claim_abandoned(const Claimant *claimant, Claim *claim, GError **error);

/* Waits a moment for an entry that nobody has had. */
bool claim_new(const Claimant *claimant, Claim *claim, GError **error);

/* Sets `*is_wanted` to whether its caller still waits for it. */
bool claim_renew(const Claimant *claimant, const Claim *claim, bool *is_wanted, GError **error);

/* Removes the entry. `answer` is NULL for a request that nobody waits for. */
bool claim_settle(const Claimant *claimant, const Claim *claim, GBytes *answer, GError **error);

/* Lets another worker take it at once. */
bool claim_hand_back(const Claimant *claimant, const Claim *claim, bool counts_as_attempt,
                     GError **error);

/* Says that `count` slots, named after `id`, are there for one lease more; or that they are gone.
 */
bool slots_announce(const Claimant *claimant, const char *id, int count, GError **error);
bool slots_withdraw(const Claimant *claimant, const char *id, int count, GError **error);
