#include "base/address.h"
#include "tests/support/unit.h"

/* Nothing here connects anywhere. The ranges are those of RFC 6890 and its updates, and each
 * public address is the neighbour of one. */
static const char *const PRIVATE[] = {
    "0.0.0.0",
    "0.255.255.255",
    "10.0.0.0",
    "10.255.255.255",
    "100.64.0.0",
    "100.127.255.255",
    "127.0.0.1",
    "127.255.255.255",
    "168.63.129.16",
    "169.254.0.0",
    "169.254.169.254",
    "172.16.0.0",
    "172.31.255.255",
    "192.0.0.192",
    "192.0.2.1",
    "192.168.0.0",
    "192.168.255.255",
    "198.18.0.0",
    "198.19.255.255",
    "198.51.100.7",
    "203.0.113.7",
    "224.0.0.1",
    "240.0.0.1",
    "255.255.255.255",
    "::",
    "::1",
    "::127.0.0.1",
    "::ffff:127.0.0.1",
    "::ffff:10.0.0.1",
    "64:ff9b::a00:1",
    "64:ff9b:1::1",
    "fc00::1",
    "fd00:ec2::254",
    "fe80::1",
    "fec0::1",
    "ff02::1",
    "2001::1",
    "2001:db8::1",
    "2002:7f00:1::",
    "3fff::1",
};

static const char *const PUBLIC[] = {
    "1.0.0.0",         "9.255.255.255",   "11.0.0.0",        "100.63.255.255", "100.128.0.0",
    "126.255.255.255", "128.0.0.0",       "169.253.255.255", "169.255.0.0",    "172.15.255.255",
    "172.32.0.0",      "192.167.255.255", "192.169.0.0",     "198.17.255.255", "198.20.0.0",
    "223.255.255.255", "::ffff:11.0.0.0", "64:ff9b::b00:0",  "2001:200::1",    "2003::1",
};

static bool is_allowed(const char *text)
{
    struct sockaddr_storage address;
    assert_true(address_parse(text, &address));
    return address_is_allowed((struct sockaddr *)&address);
}

TEST(only_public_addresses_are_allowed)
{
    for (gsize i = 0; i < G_N_ELEMENTS(PRIVATE); i++)
        if (is_allowed(PRIVATE[i]))
            fail_msg("%s is allowed", PRIVATE[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(PUBLIC); i++)
        if (!is_allowed(PUBLIC[i]))
            fail_msg("%s is refused", PUBLIC[i]);
}

TEST(another_family_is_refused)
{
    assert_false(address_is_allowed(&(struct sockaddr){.sa_family = AF_UNIX}));
}

TEST(the_operator_can_allow_single_addresses)
{
    g_setenv("RBI_SERVE_ALLOW_ADDRESSES", "10.1.2.3, nonsense,fd00::5", TRUE);
    assert_true(is_allowed("10.1.2.3"));
    assert_true(is_allowed("::ffff:10.1.2.3"));
    assert_true(is_allowed("fd00::5"));
    assert_false(is_allowed("10.1.2.4"));
    assert_false(is_allowed("fd00::6"));
    g_unsetenv("RBI_SERVE_ALLOW_ADDRESSES");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_public_addresses_are_allowed),
        cmocka_unit_test(another_family_is_refused),
        cmocka_unit_test(the_operator_can_allow_single_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
