/* A way to carry requests to other machines, and their answers back. */
#pragma once

#include "execute/remote/message.h"
#include "execute/remote/settings.h"

/* A request that is under way. The transport borrows it until it returns the answer. */
typedef struct {
    gsize index;
    GBytes *job_request;
    const Bars *bars;
    char *bars_sha256;
    int bars_requests; /* how often the other side has said that it lacks them */
} Parcel;

typedef struct Transport Transport;

struct Transport {
    /* Only notes it: all the work, and any failure, is in receive(). */
    void (*send)(Transport *transport, Parcel *parcel);

    /* Waits a second or so. Returns an answer and sets `*parcel`, or returns NULL, with no error if
     * it is only too early. After an ABSENT_ERROR it may be called again, and has lost nothing. */
    GBytes *(*receive)(Transport *transport, Parcel **parcel, GError **error);

    /* Withdraws what is still under way. */
    void (*free)(Transport *transport);

    gsize slots;          /* how many backtests can run at once, if the transport can tell */
    double quiet_seconds; /* after an absence, this long with no other shows that it is over */
};

/* `settings` must outlive them. */
Transport *transport_via_redis(const RemoteSettings *settings);
Transport *transport_via_executor(const RemoteSettings *settings, const Limits *limits);

/* Whether the other side answers, and takes the credentials. */
bool transport_probe_redis(const RemoteSettings *settings, GError **error);
bool transport_probe_executor(const RemoteSettings *settings, GError **error);
