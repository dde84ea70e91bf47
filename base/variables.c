#include "base/variables.h"

#include <math.h>
#include <string.h>

#include "base/request_limits.h"

#define MOST_SLIPS 2

#define SECRET .is_secret = true
#define RANGE(usual, from, to) .by_default = (usual), .least = (from), .most = (to)
#define SECONDS(...) RANGE(__VA_ARGS__), .unit = "seconds"
#define COUNT(...) RANGE(__VA_ARGS__), .is_whole = true
#define MEBIBYTES(...) COUNT(__VA_ARGS__), .unit = "MiB"

// clang-format off
const Variable VARIABLES[] = {
    {"RBI_HOME", .help = "the folder of the database, the runs and the data"},
    {"RBI_SANDBOX", .help = "gvisor to require a second kernel, or bubblewrap to do without"},

    {"RBI_LLM", .help = "the model's preset"},
    {"RBI_LLM_URL", .help = "the base URL of any OpenAI-style endpoint"},
    {"RBI_LLM_MODEL", .help = "the model's name there"},
    {"RBI_LLM_KEY", "the key for that endpoint", SECRET},
    {"DEEPSEEK_API_KEY", "a key that is sent only to DeepSeek", SECRET},
    {"RBI_LLM_CONTEXT", "the tokens in the model's context, if not the preset's", COUNT(NAN, 2048, 1e8)},
    {"RBI_LLM_MAX_TOKENS", "the tokens for reasoning and answer, if not the preset's; 0 leaves it to the server", COUNT(NAN, 0, 1e7)},
    {"RBI_LLM_TRIES", "the tries of one request to the model", COUNT(4, 1, 20)},
    {"RBI_LLM_BACKOFF", "the wait before the second try, which then doubles", SECONDS(1, 0, 60)},
    {"RBI_LLM_STALL", "the silence after which the model is tried again", SECONDS(300, 0.1, 86400)},
    {"RBI_LLM_TIMEOUT", "the time for one try", SECONDS(3600, 0.1, 86400)},

    {"RBI_PDF_PAGES", "the most pages of a PDF", COUNT(500, 1, 100000)},
    {"RBI_PDF_TIMEOUT", "the time to read a PDF", SECONDS(120, 0.01, LONGEST_TIME_LIMIT)},
    {"RBI_OCR_TIMEOUT", "the time to read a scanned PDF", SECONDS(900, 0.01, LONGEST_TIME_LIMIT)},
    {"RBI_OCR_LANGUAGE", .help = "tesseract's languages, such as eng+deu, if not English"},
    {"RBI_HTML_TIMEOUT", "the time to read a web page", SECONDS(30, 0.01, LONGEST_TIME_LIMIT)},
    {"RBI_ARXIV_URL", .help = "another address for arXiv"},
    {"RBI_YOUTUBE_URL", .help = "another address for YouTube"},
    {"RBI_YOUTUBE_CLIENT_VERSION", .help = "the version of the Android app to tell YouTube, if it refuses rbi's"},
    {"RBI_YT_DLP_TIMEOUT", "the time for yt-dlp to fetch captions", SECONDS(120, 0.1, 3600)},

    {"RBI_UNPACKED_MIB", "the size of prices in an archive, a workbook, JSON, Parquet or a pipe, packed or unpacked", MEBIBYTES(512, 1, 4096)},
    {"RBI_FETCH_TIMEOUT", "the silence after which a provider is tried again", SECONDS(30, 0.1, 3600)},
    {"RBI_FETCH_BACKOFF", "the wait before a provider's second try, which then doubles", SECONDS(1, 0, 60)},
    {"APCA_API_KEY_ID", .help = "the ID of Alpaca's key"},
    {"APCA_API_SECRET_KEY", .help = "the secret of Alpaca's key"},
    {"FRED_API_KEY", .help = "FRED's key"},
    {"TIINGO_API_KEY", .help = "Tiingo's key"},
    {"RBI_ALPACA_URL", .help = "another address for Alpaca"},
    {"RBI_BINANCE_URL", .help = "another address for Binance"},
    {"RBI_BINANCE_FUTURES_URL", .help = "another address for Binance's futures"},
    {"RBI_CBOE_URL", .help = "another address for Cboe"},
    {"RBI_COINBASE_URL", .help = "another address for Coinbase"},
    {"RBI_ECB_URL", .help = "another address for the ECB"},
    {"RBI_FRED_URL", .help = "another address for FRED"},
    {"RBI_FRENCH_URL", .help = "another address for Kenneth French's library"},
    {"RBI_TIINGO_URL", .help = "another address for Tiingo"},
    {"RBI_TREASURY_URL", .help = "another address for the US Treasury"},

    {"RBI_LIMIT_TIME", "the time for one backtest, unless --timeout gives it", SECONDS(300, 0.1, LONGEST_TIME_LIMIT)},
    {"RBI_LIMIT_CPU", "a backtest's CPU time, which otherwise rises with its time limit", SECONDS(300, 1, LONGEST_TIME_LIMIT)},
    {"RBI_LIMIT_MEMORY", "a backtest's memory, as address space", MEBIBYTES(2048, 256, 1 << 20)},
    {"RBI_LIMIT_THREADS", "a backtest's threads", COUNT(4, 1, 1024)},
    {"RBI_LIMIT_FILE_SIZE", "the size of a file that a backtest writes", MEBIBYTES(16, 1, 1 << 20)},
    {"RBI_LIMIT_TMP_SIZE", "the size of a backtest's /tmp", MEBIBYTES(64, 1, 1 << 20)},
    {"RBI_LIMIT_TMP_FILES", "the files in a backtest's /tmp", COUNT(4096, 16, 1 << 20)},
    {"RBI_LIMIT_OPEN_FILES", "a backtest's open files", COUNT(64, 16, 1024)},
    {"RBI_LIMIT_OUTPUT", "the size of what a backtest prints", MEBIBYTES(128, 1, 1 << 20)},
    {"RBI_LIMIT_LOOKAHEAD", "the time for the look-ahead check of every bar", SECONDS(60, 0, LONGEST_TIME_LIMIT)},

    {"RBI_SCHEDULE_KEEP", "the number of results that a schedule keeps", COUNT(50, 1, 1000)},
    {"RBI_WEBHOOK_SECRET", "the key that signs webhooks", SECRET},

    {"RBI_SERVE_ALLOW_ADDRESSES", .help = "the private addresses that clients' links may reach, such as 10.0.0.5,fd00::5"},
    {"RBI_SERVE_CLIENT_TIMEOUT", "the time for a request's headers, or for an idle connection", SECONDS(15, 0.1, 600)},
    {"RBI_SERVE_JOB_TIMEOUT", "the server's time for one run, sweep or tick", SECONDS(7200, 0.1, LONGEST_TIME_LIMIT)},
    {"RBI_SERVE_GRACE", "the time that a stopping server gives its work", SECONDS(10, 0, 3600)},

    {"RBI_EXECUTOR", .help = "the executor's address"},
    {"RBI_EXECUTOR_SECRET", "the secret that an executor shares with its callers", SECRET},
    {"RBI_QUEUE", "Redis's address, as redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS; sqlite is none", SECRET},
    {"RBI_QUEUE_PASSWORD", "Redis's password, if its address has none", SECRET},
    {"RBI_QUEUE_CERT", .help = "the PEM file of a client certificate for Redis"},
    {"RBI_QUEUE_KEY", .help = "the PEM file of that certificate's key"},
    {"RBI_QUEUE_LEASE", "the silence after which a worker or a caller counts as dead; set it alike on all", SECONDS(15, 1, 3600)},
    {"RBI_REMOTE_CA", .help = "the PEM file that vouches for Redis or the executor, if not the system's"},
    {"RBI_REMOTE_WAIT", "a command's wait for Redis, a worker or the executor", SECONDS(30, 0.1, LONGEST_TIME_LIMIT)},
    {"RBI_REMOTE_ATTEMPTS", "the tries of a backtest whose machine dies", COUNT(3, 1, 100)},
    {"RBI_WORKER_GRACE", "the time that a stopping worker or executor gives its work", SECONDS(10, 0, 86400)},
    {"RBI_WORKER_CACHE", "the bars that a worker or an executor keeps in memory", RANGE(1024, 0, 1 << 20), .unit = "MiB"},
    {NULL},
};
// clang-format on

/* The letters that are left once both lose the start and the end that they share. */
static gsize count_slips(const char *one, const char *other)
{
    gsize a = strlen(one), b = strlen(other), same = 0;
    while (same < MIN(a, b) && g_ascii_toupper(one[same]) == other[same])
        same++;
    while (same < MIN(a, b) && g_ascii_toupper(one[a - 1]) == other[b - 1])
        a--, b--;
    return MAX(a, b) - same;
}

const Variable *variable_nearest(const char *name)
{
    const Variable *nearest = NULL;
    gsize fewest = MOST_SLIPS + 1;
    for (const Variable *variable = VARIABLES; variable->name; variable++) {
        gsize slips = count_slips(name, variable->name);
        nearest = slips < fewest ? variable : nearest;
        fewest = MIN(fewest, slips);
    }
    return nearest;
}

const Variable *variable_named(const char *name)
{
    const Variable *row = VARIABLES;
    while (row->name && !g_str_equal(row->name, name))
        row++;
    g_assert(row->name && row->most > 0);
    return row;
}
