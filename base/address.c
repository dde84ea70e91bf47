#include "base/address.h"

#include <arpa/inet.h>
#include <string.h>

#include "base/config.h"

/* From IANA's registries of special-purpose addresses. The first row that matches decides, and an
 * address that matches none is refused. */
static const struct {
    const char *network;
    int bits;
    bool is_public;
} RANGES[] = {
    {"0.0.0.0", 8, false},        /* this host */
    {"10.0.0.0", 8, false},       /* private */
    {"100.64.0.0", 10, false},    /* carrier-grade NAT */
    {"127.0.0.0", 8, false},      /* loopback */
    {"168.63.129.16", 32, false}, /* Azure's host agent, which only looks public */
    {"169.254.0.0", 16, false},   /* link-local, and clouds' metadata */
    {"172.16.0.0", 12, false},    /* private */
    {"192.0.0.0", 24, false},     /* protocol assignments */
    {"192.0.2.0", 24, false},     /* documentation */
    {"192.88.99.0", 24, false},   /* 6to4 relays */
    {"192.168.0.0", 16, false},   /* private */
    {"198.18.0.0", 15, false},    /* benchmarking */
    {"198.51.100.0", 24, false},  /* documentation */
    {"203.0.113.0", 24, false},   /* documentation */
    {"224.0.0.0", 3, false},      /* multicast, reserved and broadcast */
    {"0.0.0.0", 0, true},         /* the rest of IPv4 */
    {"2001::", 23, false},        /* protocol assignments, such as Teredo */
    {"2001:db8::", 32, false},    /* documentation */
    {"2002::", 16, false},        /* 6to4, which can wrap a private address */
    {"3fff::", 20, false},        /* documentation */
    {"2000::", 3, true},          /* global unicast */
};

typedef struct {
    guint8 bytes[16];
    int bits; /* 0 for another family */
} Bits;

/* A mapped or NAT64 address stands for the IPv4 address at its end. */
static Bits bits_of(const struct sockaddr *address)
{
    static const guint8 MAPPED[12] = {[10] = 0xff, 0xff}, NAT64[12] = {0, 0x64, 0xff, 0x9b};
    Bits found = {0};
    const guint8 *bytes = NULL;
    if (address->sa_family == AF_INET) {
        bytes = (const guint8 *)&((const struct sockaddr_in *)address)->sin_addr;
        found.bits = 32;
    } else if (address->sa_family == AF_INET6) {
        bytes = ((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr;
        bool wraps = memcmp(bytes, MAPPED, 12) == 0 || memcmp(bytes, NAT64, 12) == 0;
        bytes += wraps ? 12 : 0;
        found.bits = wraps ? 32 : 128;
    }
    if (bytes)
        memcpy(found.bytes, bytes, found.bits / 8);
    return found;
}

bool address_parse(const char *text, struct sockaddr_storage *address)
{
    *address = (struct sockaddr_storage){.ss_family = strchr(text, ':') ? AF_INET6 : AF_INET};
    void *place = address->ss_family == AF_INET
                      ? (void *)&((struct sockaddr_in *)address)->sin_addr
                      : (void *)&((struct sockaddr_in6 *)address)->sin6_addr;
    return inet_pton(address->ss_family, text, place) == 1;
}

static bool is_within(const struct sockaddr *address, const char *network, int length)
{
    struct sockaddr_storage parsed;
    if (!address_parse(network, &parsed))
        return false;
    Bits own = bits_of(address), range = bits_of((struct sockaddr *)&parsed);
    for (int i = 0; i < MIN(length, range.bits); i++)
        if ((own.bytes[i / 8] ^ range.bytes[i / 8]) & (0x80 >> i % 8))
            return false;
    return own.bits == range.bits;
}

bool address_is_allowed(const struct sockaddr *address)
{
    g_auto(GStrv) listed = g_strsplit(config_get("RBI_SERVE_ALLOW_ADDRESSES") ?: "", ",", -1);
    for (char **one = listed; *one; one++)
        if (is_within(address, g_strstrip(*one), 128))
            return true;
    for (gsize i = 0; i < G_N_ELEMENTS(RANGES); i++)
        if (is_within(address, RANGES[i].network, RANGES[i].bits))
            return RANGES[i].is_public;
    return false;
}

bool address_is_loopback(const struct sockaddr *address)
{
    return is_within(address, "127.0.0.0", 8) || is_within(address, "::1", 128);
}
