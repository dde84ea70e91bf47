#include "base/settings.h"

#include "base/grades.h"
#include "base/request_limits.h"

#define NUMBER(from, to) .kind = SETTING_NUMBER, .least = (from), .most = (to)
#define MONEY(from, to) NUMBER(from, to), .units = UNITS_MONEY, .form = "N"
#define FRACTION(from, to) NUMBER(from, to), .units = UNITS_FRACTION, .form = "F"
#define DISTANCE(from, to) NUMBER(from, to), .units = UNITS_FRACTION | UNITS_PRICE, .form = "F"
#define DATA_OPTION TEXT_UP_TO(200)
#define NEVER_A_PATH "A name from the list of data, or PROVIDER:SYMBOL:INTERVAL. Never a path."

// clang-format off
const Setting SETTINGS[] = {
    {"cash", MONEY(0.01, 1e15), .label = "Starting cash", .by_default = "1,000,000",
     .help = "Starting cash", .is_in_library = true},
    {"market", SETTING_CHOICE, .label = "Market", .blank = "Automatic", .is_of_data = true,
     CHOICES({"stocks", "Stocks"}, {"crypto", "Crypto"}, {"fx", "FX"}, {"futures", "Futures"},
             WORD(SETTING_NONE)),
     .help = "Use this market's usual costs and minimum trade size",
     .more = "A provider knows its own market."},
    {"commission", FRACTION(-0.1, 0.0999), .label = "Commission", .blank = "Usual",
     .help = "Charged on entry and on exit: 0.001, 0.1% or 10bp",
     .more = "It is a share of the value of each fill.",
     .is_fill_cost = true, .is_in_library = true, .is_of_data = true},
    {"fee_per_unit", MONEY(0, 1e6), .label = "Fee per unit", .blank = "Usual",
     .help = "A fee for each share or contract traded",
     .is_fill_cost = true, .is_of_data = true},
    {"fee_per_order", MONEY(0, 1e6), .label = "Fee per order",
     .help = "A flat fee for each filled order", .more = "Closing a position is one order.",
     .is_fill_cost = true, .is_in_library = true, .is_of_data = true},
    {"spread", DISTANCE(0, 0.1), .label = "Spread", .blank = "Usual",
     .help = "The bid-ask spread, paid once per trade: 0.0001, 1bp, 0.8pips or 0.25points",
     .more = "It is charged on entry.",
     .is_fill_cost = true, .is_in_library = true, .is_of_data = true},
    {"slippage", DISTANCE(0, 0.1), .label = "Slippage",
     .help = "Moves each market or stop fill against you; units as for the spread",
     .more = "Limit fills do not slip.", .is_fill_cost = true, .is_of_data = true},
    {"multiplier", MONEY(1e-6, 1e9), .label = "Multiplier", .by_default = "1", .neutral = 1,
     .help = "The value of one point per contract, such as 50 for ES", .is_of_data = true},
    {"margin", FRACTION(0.001, 1), .label = "Leverage", .is_inverted = true, .by_default = "1",
     .help = "Margin as a share of the position: 50% is 2x leverage", .is_in_library = true, .is_of_data = true},
    {"borrow_rate", FRACTION(0, 1), .label = "Borrow rate", .unit = "% a year",
     .help = "Yearly interest paid on short positions and borrowed cash: 0.05 or 5%", .is_of_data = true},
    {"cash_rate", SETTING_NUMBER_OR_RATES, -0.1, 1, UNITS_FRACTION, .form = "F|SPEC",
     .label = "Cash rate", .unit = "% a year",
     .help = "Yearly interest earned on cash: 4%, or a file, name, column or provider of rates",
     .more = "Only cash that no position uses earns it.", .in_api = "Upload a file first.",
     .is_of_data = true},
    {"funding", SETTING_RATES, .form = "SPEC", .label = "Funding rates", .blank = "None",
     .help = "A perpetual's funding rates: a file, name, column or provider",
     .more = "At each funding time, longs pay shorts the rate times their value.",
     .in_api = "Upload a file first. `none` takes back a name's.", .is_of_data = true},
    {"carry", SETTING_RATES, .form = "SPEC", .label = "Carry rates", .blank = "None",
     .help = "Yearly rates that longs earn and shorts pay: a file, a name or a column",
     .more = "For a currency pair, give the first currency's interest less the second's.",
     .in_api = "Upload a file first. `none` takes back a name's.", .is_of_data = true},
    {"fractional", SETTING_SWITCH, .label = "Fractional units",
     .help = "Trade fractions of a share or coin",
     .is_in_library = true, .is_of_data = true},
    {"exclusive_orders", SETTING_SWITCH, .label = "One trade at a time",
     .help = "Each new order closes the open trades", .is_in_library = true},
    {"trade_on_close", SETTING_SWITCH, .label = "Trade on close",
     .help = "Market orders fill at the close of the signal's bar",
     .more = "Without it, they fill at the next open.", .is_in_library = true},
    {NULL},
};

const Setting REQUEST_SETTINGS[] = {
    {"data", SETTING_TEXTS, 1, 100, .form = "SPEC", .label = "Price data",
     .by_default = "the source's own instruments", .help = "The prices to test on",
     .more = "Each gives a result. A source that names no instrument gets `sample:GOOG`. A rerun or a revision keeps the run's own.",
     .in_api = NEVER_A_PATH},
    {"universe", SETTING_TEXTS, 1, 2000, .form = "SPEC", .label = "Universe",
     .help = "The instruments of a portfolio: a table, a folder, a name or PROVIDER:A,B,C:INTERVAL",
     .more = "All of them make one backtest, in place of `--data`.", .in_api = NEVER_A_PATH},
    {"with", SETTING_TEXTS, 1, 200, .form = "NAME=SPEC", .label = "Other series",
     .help = "A series to read but not trade, such as VIX=vix.csv",
     .more = "Each bar gets the latest value that was public at its close. On a rerun, `NAME=none` drops it.",
     .in_api = NEVER_A_PATH},
    {"lag", SETTING_TEXTS, 1, 100, .form = "NAME=TIME", .label = "Publication lags",
     .help = "How long after its date a --with value is published: CPI=45d, CPI=2mo or CPI=0",
     .more = "A weekly or slower series has a lag by default."},
    {"benchmark", TEXT_UP_TO(200), .form = "SYMBOL|SPEC", .label = "Benchmark",
     .by_default = "the universe, equally weighted", .blank = "Equal weights",
     .help = "What a portfolio is compared with", .in_api = "Never a path."},
    {"currency", SETTING_TEXTS, 1, 100, .form = "[SYMBOL=]CODE", .label = "Currencies",
     .help = "A portfolio's currency, such as USD, or one instrument's, such as SAP=EUR"},
    {"fx", SETTING_TEXTS, 1, 200, .form = "PAIR=SPEC", .label = "Exchange rates",
     .help = "Rates to convert a universe's prices with, such as USDJPY=usdjpy.csv",
     .in_api = NEVER_A_PATH},
    {"bar", TEXT_UP_TO(20), .form = "SIZE", .label = "Bar size", .by_default = "the source's",
     .blank = "The source's", .help = "Resample the bars to a longer timeframe: 15m, 4h, 1d, 1w or 1mo",
     .more = "The verdict says so if that is not the source's size."},
    {"data_options", SETTING_GROUP, .members = BARS_SETTINGS, .help = "As the flags of `rbi data`"},
    {"published", TEXT_UP_TO(20), .form = "DATE", .label = "Published", .by_default = "as the source says",
     .blank = "As the source says", .help = "When the source came out, such as 2007-05",
     .more = "The bars after that get figures of their own."},
    {"params", SETTING_PARAMS, 0, MOST_PARAMS, .flag = "param", .form = "NAME=VALUE",
     .label = "Parameters", .help = "Set a parameter, such as period=20",
     .more = "A value is a number, `true`, `false`, `None`, a JSON list or text.",
     .in_api = "Each may take up to " G_STRINGIFY(LONGEST_PARAM) " bytes, and `None` is null."},
    {"strategy", SETTING_CLASS_NAME, 1, LONGEST_IDENTIFIER, .form = "NAME", .label = "Class",
     .blank = "The only one", .help = "The class to test, if there are several"},
    {"timeout", SETTING_PLAIN_NUMBER, 0.1, LONGEST_TIME_LIMIT, .form = "SECONDS",
     .label = "Time limit", .unit = "seconds", .by_default = "300", .blank = "The server's",
     .help = "Time limit for one backtest", .more = "`RBI_LIMIT_TIME` changes the default.",
     .in_api = "In seconds, up to the server's own limit."},
    {"engine", SETTING_CHOICE, CHOICES({"native", "rbi's broker"}, {"reference", "backtesting.py's rules"}),
     .label = "Fills by", .by_default = "native", .blank = "Usual",
     .help = "Whose rules fill the orders: rbi's, or backtesting.py's", .more = "`reference` is backtesting.py's own loop."},
    {NULL},
};

/* The choices of these two tables are in the order of the enums in market/options.h. */
const Setting BARS_SETTINGS[] = {
    {"from", DATA_OPTION, .form = "DATE", .label = "From",
     .help = "Use bars from this date or time",
     .more = "Write `2024`, `2024-03`, `2024-03-04` or `2024-03-04T14:30`, on the market's clock, or add `Z` for UTC."},
    {"to", DATA_OPTION, .form = "DATE", .label = "To",
     .help = "Use bars up to and including this date or time"},
    {"prices", DATA_OPTION, CHOICES({"adjusted", "Adjusted"}, {"raw", "Raw"}), .label = "Prices",
     .by_default = "adjusted", .blank = "Detect",
     .help = "Which prices to use, where the data has both",
     .more = "`adjusted` scales each bar by its adjusted close, or takes `adjOpen` and the like."},
    {"bad-bars", DATA_OPTION, CHOICES({"drop", "Drop them"}, WORD("refuse")), .label = "Bad bars",
     .by_default = "refuse", .blank = "Refuse the file",
     .help = "What to do with impossible or incomplete bars",
     .more = "Those have a high below the low, a negative volume, or an unreadable time or price."},
    {"spikes", DATA_OPTION, CHOICES({"repair", "Repair them"}, {"keep", "Keep them"}),
     .label = "Price spikes", .blank = "Stop and ask",
     .help = "What to do with a bad tick: a price far from those around it",
     .more = "Without this, a run stops at one."},
    {"splits", DATA_OPTION, .form = "all|none|DATE,...", .label = "Splits", .blank = "Stop and ask",
     .help = "Which overnight jumps are splits, to adjust for",
     .more = "`2020-08-31=4:1` also gives the ratio. Without this, a run stops at a jump by a whole ratio."},
    {"timezone", DATA_OPTION, .form = "ZONE", .label = "Time zone", .by_default = "the data's own",
     .blank = "As in the data", .help = "The market's time zone, also used for times that name none",
     .more = "Write `America/New_York`, `UTC` or `+02:00`. Other times are shown on its clock, and "
             "daily dates never move. `as-written` ignores a file's own offsets."},
    {"calendar", DATA_OPTION, .form = "EXCHANGE", .label = "Exchange calendar", .by_default = "detected",
     .blank = "Detect", .help = "The exchange whose holidays apply, such as NYSE or XETR",
     .more = "`24/5` is every weekday, and `24/7` every day."},
    {NULL},
};

const Setting CSV_SETTINGS[] = {
    {"duplicates", DATA_OPTION, CHOICES({"first", "Keep the first"}, {"last", "Keep the last"}),
     .label = "Duplicate times", .blank = "Refuse the file",
     .help = "Which of two different rows for one time to keep",
     .more = "The order is the file's. Without this, the file is refused."},
    {"date-order", DATA_OPTION, CHOICES({"dmy", "dmy: 31/12"}, {"mdy", "mdy: 12/31"}, {"ymd", "ymd"}),
     .label = "Date order", .by_default = "detected", .blank = "Detect",
     .help = "How to read a date such as 03/04/2024"},
    {"decimal", DATA_OPTION, CHOICES({"point", "Point: 1.5"}, {"comma", "Comma: 1,5"}),
     .label = "Decimal mark", .by_default = "detected", .blank = "Detect",
     .help = "How to read a number such as 1,234"},
    {"columns", DATA_OPTION, .form = "ROLE=COLUMN,...", .label = "Columns",
     .by_default = "from the header", .blank = "time=1,close=Last",
     .help = "Columns by name or number: time=1,close=Bid",
     .more = "Numbers count from 1, and `none` is no column. The roles are `time`, `clock`, "
             "`open`, `high`, `low`, `close`, `volume` and `symbol`."},
    {"symbol", DATA_OPTION, .form = "SYMBOL", .label = "Symbol", .blank = "The only one",
     .help = "Which symbol to read from a file of several",
     .more = "Without this, rbi stops and lists them. For a universe, give any number: `A,B`."},
    {"sheet", DATA_OPTION, .form = "NAME", .label = "Sheet", .by_default = "the one with prices",
     .blank = "The one with prices", .help = "Which sheet of a workbook to read, or file of an archive",
     .more = "It also chooses among the tables of a JSON file."},
    {"returns", DATA_OPTION,
     CHOICES({"percent", "Percent: 1.5"}, {"fraction", "Fractions: 0.015"}, {"log", "Logarithms"},
             {"ratio", "Ratios: 1.015"}, {"none", "They are prices"}),
     .label = "Returns", .by_default = "detected", .blank = "Detect",
     .help = "The unit of a column of returns, to compound",
     .more = "A gain of 1.5% is 1.5 in `percent`, 0.015 as a `fraction`, 0.0149 as a `log` and "
             "1.015 as a `ratio`. `none` says that they are prices."},
    {"encoding", DATA_OPTION, .form = "NAME", .label = "Encoding", .by_default = "detected",
     .blank = "Detect", .help = "The file's encoding, such as GBK or CP1251",
     .more = "Any name that `iconv` knows will do."},
    {NULL},
};

const Setting APPROVE_SETTINGS[] = {
    {"approve", SETTING_SWITCH,
     .help = "Skip your review, and run any code that passes the safety check"},
    {NULL},
};

const Setting REPAIR_SETTINGS[] = {
    {"repairs", WHOLE_NUMBER(0, MOST_REPAIRS), .form = "N",
     .by_default = "3; 0 for a script or a saved answer",
     .help = "Times that the model may correct faulty code"},
    {NULL},
};

const Setting BASIS_SETTINGS[] = {
    {"result", WHOLE_NUMBER(1, LAST_RESULT), .form = "N",
     .help = "Start from this result's code, data, parameters and settings",
     .more = "Without it, a sweep or a revision starts from the latest, and a rerun from the first."},
    {NULL},
};

const Setting LANGUAGE_SETTINGS[] = {
    {"language", TEXT_UP_TO(100), .form = "CODES", .label = "Caption languages", .blank = "en",
     .help = "A video's captions to read, best first, as in de,en",
     .in_api = "Only with `youtube`."},
    {NULL},
};

const Setting SCHEDULE_SETTINGS[] = {
    {"data", TEXT_UP_TO(100), .form = "SPEC", .by_default = "the backtest's own",
     .help = "Where new bars come from: a provider, a file, or saved data that you add again",
     .in_api = NEVER_A_PATH},
    {"data_options", SETTING_GROUP, .members = BARS_SETTINGS, .help = "As the flags of `rbi data`"},
    {"result", WHOLE_NUMBER(1, LAST_RESULT), .form = "N", .by_default = "the latest",
     .help = "Take the parameters and settings of this result",
     .more = "The latest is that of the run's code, on that data if there is one."},
    {NULL},
};

/* What can change while a schedule runs. */
const Setting SCHEDULE_TERMS[] = {
    {"every", TEXT_UP_TO(20), .form = "TIME", .label = "Check every", .by_default = "1h",
     .help = "How often to check for new bars, such as 90s, 15m, 4h, 1d or 2w",
     .in_api = "At least 1m."},
    {"stale_after", TEXT_UP_TO(20), .form = "TIME", .label = "Stale after",
     .by_default = "from the data", .blank = "Automatic",
     .help = "Raise an alarm after this long with no new bar, such as 3d"},
    {"webhook", TEXT_UP_TO(2000), .form = "URL", .label = "Webhook", .unit = "if you want one",
     .blank = "https://example.com/signals", .help = "Where to post signals and alarms",
     .in_api = "An http or https link to a public address."},
    {NULL},
};

const Setting LIST_SETTINGS[] = {
    {"sort", TEXT_UP_TO(40), .form = "KEY", .by_default = "newest", .help = "The order",
     CHOICES(WORD("newest"), WORD("oldest"), WORD("return"), WORD("excess"), WORD("cagr"),
             WORD("sharpe"), WORD("sortino"), WORD("drawdown"), WORD("win_rate"), WORD("trades")),
     .more = "A figure sorts best first. Runs that are invalid or made no trades come last."},
    {"status", TEXT_UP_TO(40), .form = "WORD", .help = "Only runs with this status",
     CHOICES(WORD("done"), WORD("failed"), WORD("rejected"), WORD("awaiting_approval"),
             WORD("queued"), WORD("running"))},
    {"verdict", TEXT_UP_TO(40), .form = "WORD", .help = "Only runs with this verdict",
     CHOICES(WORD(GRADE_INVALID), WORD(GRADE_NO_EVIDENCE), WORD(GRADE_WORTH_WATCHING))},
    {"data", TEXT_UP_TO(200), .form = "TEXT",
     .help = "Only runs tested on data with this in its name"},
    {"on", TEXT_UP_TO(200), .form = "SPEC", .help = "Only runs tested on exactly this data"},
    {"text", TEXT_UP_TO(200), .form = "TEXT",
     .help = "Only runs with this in their ID, title, source or class"},
    {NULL},
};
// clang-format on

const Setting *const SETTING_TABLES[] = {
    SETTINGS,         REQUEST_SETTINGS, BARS_SETTINGS,     CSV_SETTINGS,
    APPROVE_SETTINGS, REPAIR_SETTINGS,  LANGUAGE_SETTINGS, SCHEDULE_SETTINGS,
    SCHEDULE_TERMS,   LIST_SETTINGS,    BASIS_SETTINGS,    NULL,
};

Setting SETTINGS_OF_DATA[G_N_ELEMENTS(SETTINGS)];

__attribute__((constructor)) static void list_settings_of_data(void)
{
    Setting *next = SETTINGS_OF_DATA;
    for (const Setting *setting = SETTINGS; setting->name; setting++)
        if (setting->is_of_data)
            *next++ = *setting;
}

Setting SOURCE_SETTINGS[G_N_ELEMENTS(REQUEST_SETTINGS)];

__attribute__((constructor)) static void list_source_settings(void)
{
    for (gsize i = 1; !REQUEST_SETTINGS[i].members; i++)
        SOURCE_SETTINGS[i - 1] = REQUEST_SETTINGS[i];
}

const Setting *setting_find_in(const Setting *const *tables, const char *name)
{
    for (; *tables; tables++)
        for (const Setting *setting = *tables; setting->name; setting++)
            if (g_str_equal(setting->name, name))
                return setting;
    return NULL;
}

const Setting *setting_find(const char *name)
{
    for (const Setting *const *table = SETTING_TABLES; *table; table++) {
        for (const Setting *setting = *table; setting->name; setting++) {
            g_autofree char *flag = setting_flag(setting);
            if (g_str_equal(setting->name, name) || g_str_equal(flag, name))
                return setting;
        }
    }
    return NULL;
}

char *setting_flag(const Setting *setting)
{
    return g_strdelimit(g_strdup(setting->flag ?: setting->name), "_", '-');
}

char *setting_list_choices(const Setting *setting, const char *between, const char *before_last)
{
    GString *list = g_string_new(setting->choices->word);
    for (const Choice *choice = setting->choices + 1; choice->word; choice++)
        g_string_append_printf(list, "%s%s", choice[1].word ? between : before_last, choice->word);
    return g_string_free(list, FALSE);
}

char *setting_form(const Setting *setting)
{
    if (setting->form || !setting->choices)
        return g_strdup(setting->form);
    g_autofree char *words = setting_list_choices(setting, "|", "|");
    GString *form = g_string_new(words);
    g_string_replace(form, "|" SETTING_NONE, "", 1);
    return g_string_free(form, FALSE);
}
