#include "web/work/rota.h"

struct Rota {
    int most_each;
    json_int_t turns;
    json_t *taken;     /* from a schedule's ID to its account */
    json_t *last_turn; /* from an account to its latest turn, counted from 1 */
};

Rota *rota_new(int most_each)
{
    return g_memdup2(&(Rota){most_each, 0, json_object(), json_object()}, sizeof(Rota));
}

void rota_free(Rota *rota)
{
    json_decref(rota->taken);
    json_decref(rota->last_turn);
    g_free(rota);
}

static bool may_start(const Rota *rota, const json_t *listed)
{
    int count = 0;
    const char *id;
    json_t *account;
    json_object_foreach (rota->taken, id, account)
        count += json_equal(account, json_object_get(listed, "account"));
    return count < rota->most_each && !json_object_get(rota->taken, json_get_string(listed, "id"));
}

static json_int_t last_turn(const Rota *rota, const json_t *listed)
{
    return json_get_integer(rota->last_turn, json_get_string(listed, "account"));
}

json_t *rota_take(Rota *rota, const json_t *due)
{
    gsize i;
    json_t *listed, *next = NULL;
    json_array_foreach (due, i, listed)
        if (may_start(rota, listed) && (!next || last_turn(rota, listed) < last_turn(rota, next)))
            next = listed;
    if (!next)
        return NULL;
    const char *account = json_get_string(next, "account");
    json_object_set_new(rota->taken, json_get_string(next, "id"), json_string(account));
    json_object_set_new(rota->last_turn, account, json_integer(++rota->turns));
    return next;
}

void rota_release(Rota *rota, const json_t *listed)
{
    json_object_del(rota->taken, json_get_string(listed, "id"));
}
