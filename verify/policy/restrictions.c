/* Library names that are refused for a known reason, or allowed in one form only. */
#include "verify/policy/policy.h"

static const char RUNS_TEXT[] = "runs text as code. Write the expression itself";

static const char REACHES_FILES[] =
    "reaches files or the network. A strategy gets its bars from self.data, and nothing else";

static const char LOADS_BARS[] =
    "loads prices, and rbi does that itself. Remove it, and read self.data in the strategy";

static const char RUNS_BACKTEST[] =
    "runs the backtest, and rbi does that itself. Remove it, and keep the Strategy class";

static const char IS_A_TYPE[] = "can only stand in an annotation or in isinstance()";

static const char IS_A_BASE[] =
    "can only be inherited from, or stand in an annotation or in isinstance()";

static const char DISPATCHES[] =
    "can call any method whose name it is given. Call it directly, with a function or a plain "
    "name such as 'mean' written out";

static const char IS_INTERNAL[] =
    "is a part of the library that leads to files and to other modules. Use the library's "
    "ordinary functions";

/* A method that is taken off its class can be called on any object, and some look up names. */
static const char IS_A_MODEL[] =
    "can only be called, without `memory`, or stand in an annotation or in isinstance()";

static const char IS_SPELT_OUT[] = "can only be called, with its keywords written out, and with no "
                                   "formula, cache or method's name";

static const char RUNS_FORMULA[] =
    "runs the text of a formula as code. Give the model its columns, as in "
    "sm.OLS(y, sm.add_constant(x))";

#define MODELS(module, names)                                                                      \
    {                                                                                              \
        module, names, USE_CALL, RULE_REFLECTION, IS_A_MODEL                                       \
    }
#define SPELT_OUT(module, names)                                                                   \
    {                                                                                              \
        module, names, USE_SPELT_CALL, RULE_REFLECTION, IS_SPELT_OUT                               \
    }
#define SMOOTHERS "ExponentialSmoothing Holt SimpleExpSmoothing"
#define TIME_SERIES                                                                                \
    "ARIMA AutoReg MarkovAutoregression MarkovRegression SARIMAX STL UnobservedComponents VAR "    \
    "VECM " SMOOTHERS

const Permission POLICY_RESTRICTIONS[] = {
    /* Built-ins. */
    {"builtins", "eval exec compile breakpoint", USE_REFUSED, RULE_DYNAMIC_CODE, RUNS_TEXT},
    {"builtins", "__import__ __loader__ __spec__ help", USE_REFUSED, RULE_DYNAMIC_CODE,
     "can load any module. Use an import statement"},
    {"builtins", "globals locals vars dir memoryview __builtins__ __build_class__", USE_REFUSED,
     RULE_REFLECTION,
     "exposes the interpreter's insides. Use the variables by name, or keep them in a dict"},
    {"builtins", "open input license credits copyright", USE_REFUSED, RULE_IO,
     "is Python's built-in here, and reaches files or the terminal. If you mean a variable, "
     "assign it first"},
    {"builtins", "exit quit SystemExit __file__", USE_REFUSED, RULE_DRIVER,
     "belongs to a script that runs by itself. Remove it, and keep the Strategy class"},
    {"builtins", "aiter anext bytearray", USE_REFUSED, RULE_UNKNOWN_NAME,
     "is of no use to a strategy. Use a list or an array"},
    {"builtins", "getattr setattr delattr", USE_BY_NAME, RULE_REFLECTION,
     "must be called with the attribute's name written out. For names that vary, use a dict"},
    {"builtins", "type", USE_TYPE_OF, RULE_REFLECTION,
     "gives a class, which can only be printed or compared. Use isinstance()"},
    {"builtins", "super", USE_SUPER, RULE_REFLECTION, "can only be used as super().method(…)"},

    /* The script's driver. */
    {"backtesting", "Backtest", USE_REFUSED, RULE_DRIVER, RUNS_BACKTEST},
    {"backtesting.backtesting", "Backtest", USE_REFUSED, RULE_DRIVER, RUNS_BACKTEST},
    {"backtesting.lib", "FractionalBacktest MultiBacktest compute_stats plot_heatmaps", USE_REFUSED,
     RULE_DRIVER, RUNS_BACKTEST},
    {"backtesting.test", "GOOG EURUSD BTCUSD", USE_REFUSED, RULE_DRIVER, LOADS_BARS},

    /* Files and the network. */
    {"pandas", "read_csv", USE_REFUSED, RULE_IO,
     "reads a file, and rbi loads the prices itself. Remove it, and read self.data in the "
     "strategy"},
    {"pandas",
     "read_clipboard read_excel read_feather read_fwf read_gbq read_hdf read_html read_json "
     "read_orc read_parquet read_pickle read_sas read_spss read_sql read_sql_query "
     "read_sql_table read_stata read_table read_xml to_pickle ExcelFile ExcelWriter HDFStore",
     USE_REFUSED, RULE_IO, REACHES_FILES},
    {"numpy",
     "load loadtxt genfromtxt fromfile fromregex memmap save savetxt savez savez_compressed",
     USE_REFUSED, RULE_IO, REACHES_FILES},
    {"json", "dump load", USE_REFUSED, RULE_IO, REACHES_FILES},
    {"pandas_ta", "av yf", USE_REFUSED, RULE_IO, REACHES_FILES},

    /* Ways into other modules, and to code or attributes by name. */
    {NULL, "builtins", USE_REFUSED, RULE_IMPORT,
     "cannot be imported. The allowed built-ins need no import"},
    {"pandas", "io core compat util testing plotting", USE_REFUSED, RULE_IMPORT, IS_INTERNAL},
    {"numpy", "ctypeslib core f2py testing", USE_REFUSED, RULE_IMPORT, IS_INTERNAL},
    {"scipy", "io datasets", USE_REFUSED, RULE_IMPORT, IS_INTERNAL},
    {"pandas", "eval", USE_REFUSED, RULE_DYNAMIC_CODE, RUNS_TEXT},
    {"typing", "get_type_hints ForwardRef TypedDict", USE_REFUSED, RULE_DYNAMIC_CODE,
     "can turn the text of an annotation into code. Use a dataclass or a plain dict"},
    {"dataclasses", "make_dataclass fields", USE_REFUSED, RULE_DYNAMIC_CODE,
     "can turn the name of a field into code. Write the class out"},
    {"functools", "singledispatch singledispatchmethod", USE_REFUSED, RULE_DYNAMIC_CODE,
     "runs the text of annotations as code. Use isinstance()"},
    {"functools", "wraps update_wrapper", USE_REFUSED, RULE_REFLECTION,
     "copies attributes by name. Leave it out: a decorator works without it"},
    {"operator", "attrgetter methodcaller", USE_REFUSED, RULE_REFLECTION,
     "looks up attributes by name. Use a lambda"},
    {"numpy.lib.stride_tricks", "as_strided", USE_REFUSED, RULE_REFLECTION,
     "can read any memory. Use sliding_window_view"},
    {"pandas", "crosstab pivot_table NamedAgg", USE_DISPATCH, RULE_REFLECTION, DISPATCHES},
    {"backtesting.lib", "resample_apply", USE_DISPATCH, RULE_REFLECTION, DISPATCHES},
    {"backtesting.lib", "OHLCV_AGG", USE_AGG_TABLE, RULE_TAMPERING,
     "can only be given to agg(), since the library relies on it. Write the dict out"},

    /* A dataclass is built by running text that holds the names of its fields. */
    {"dataclasses", "dataclass", USE_DATACLASS, RULE_DYNAMIC_CODE,
     "can only stand as @dataclass, directly above a class"},
    {"dataclasses", "field", USE_FIELD, RULE_DYNAMIC_CODE,
     "can only give the default of a field in a @dataclass"},

    /* Classes that must not be passed on: ndarray() reads raw memory, and the rest could be
       altered. */
    {"numpy", "ndarray generic", USE_TYPE, RULE_REFLECTION,
     "can only stand in an annotation or in isinstance(). Make arrays with np.array()"},
    {"numpy.typing", "NDArray", USE_TYPE, RULE_REFLECTION, IS_A_TYPE},
    {"collections.abc", "Callable Iterable Iterator Mapping Sequence", USE_TYPE, RULE_REFLECTION,
     IS_A_TYPE},
    {"backtesting.backtesting", "Order Position Trade", USE_TYPE, RULE_TAMPERING, IS_A_TYPE},
    {"backtesting", "Strategy", USE_BASE, RULE_TAMPERING, IS_A_BASE},
    {"backtesting.backtesting", "Strategy", USE_BASE, RULE_TAMPERING, IS_A_BASE},
    {"backtesting.lib", "SignalStrategy TrailingStrategy", USE_BASE, RULE_TAMPERING, IS_A_BASE},
    {"rbi", "Portfolio", USE_BASE, RULE_TAMPERING, IS_A_BASE},
    {"abc", "ABC", USE_BASE, RULE_REFLECTION, IS_A_BASE},
    {"enum", "Enum Flag IntEnum IntFlag StrEnum", USE_BASE, RULE_REFLECTION, IS_A_BASE},
    {"typing", "NamedTuple", USE_BASE, RULE_REFLECTION, IS_A_BASE},

    /* scikit-learn. */
    MODELS("sklearn.calibration", "CalibratedClassifierCV"),
    MODELS("sklearn.cluster", "DBSCAN KMeans MeanShift MiniBatchKMeans"),
    SPELT_OUT("sklearn.cluster", "AgglomerativeClustering"),
    MODELS("sklearn.compose", "ColumnTransformer TransformedTargetRegressor"),
    MODELS("sklearn.covariance", "EmpiricalCovariance LedoitWolf OAS"),
    MODELS("sklearn.decomposition", "FactorAnalysis FastICA KernelPCA PCA TruncatedSVD"),
    MODELS("sklearn.discriminant_analysis",
           "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis"),
    MODELS("sklearn.dummy", "DummyClassifier DummyRegressor"),
    MODELS("sklearn.ensemble",
           "AdaBoostClassifier AdaBoostRegressor BaggingClassifier BaggingRegressor "
           "ExtraTreesClassifier ExtraTreesRegressor GradientBoostingClassifier "
           "GradientBoostingRegressor HistGradientBoostingClassifier HistGradientBoostingRegressor "
           "IsolationForest RandomForestClassifier RandomForestRegressor VotingClassifier "
           "VotingRegressor"),
    MODELS("sklearn.feature_selection", "SelectKBest SelectPercentile VarianceThreshold"),
    MODELS("sklearn.impute", "KNNImputer SimpleImputer"),
    MODELS("sklearn.linear_model",
           "BayesianRidge ElasticNet ElasticNetCV HuberRegressor Lasso LassoCV LinearRegression "
           "LogisticRegression LogisticRegressionCV Perceptron QuantileRegressor RANSACRegressor "
           "Ridge RidgeCV RidgeClassifier SGDClassifier SGDRegressor TheilSenRegressor"),
    SPELT_OUT("sklearn.metrics", "make_scorer"),
    MODELS("sklearn.mixture", "BayesianGaussianMixture GaussianMixture"),
    MODELS("sklearn.model_selection",
           "GridSearchCV KFold ParameterGrid RandomizedSearchCV StratifiedKFold TimeSeriesSplit"),
    MODELS("sklearn.multiclass", "OneVsRestClassifier"),
    MODELS("sklearn.multioutput", "MultiOutputClassifier MultiOutputRegressor"),
    MODELS("sklearn.naive_bayes", "BernoulliNB GaussianNB MultinomialNB"),
    MODELS("sklearn.neighbors", "KNeighborsClassifier KNeighborsRegressor KernelDensity "
                                "LocalOutlierFactor NearestNeighbors"),
    MODELS("sklearn.neural_network", "MLPClassifier MLPRegressor"),
    SPELT_OUT("sklearn.pipeline", "Pipeline make_pipeline"),
    MODELS("sklearn.preprocessing",
           "Binarizer FunctionTransformer KBinsDiscretizer LabelEncoder MaxAbsScaler MinMaxScaler "
           "Normalizer OneHotEncoder OrdinalEncoder PolynomialFeatures PowerTransformer "
           "QuantileTransformer RobustScaler StandardScaler"),
    MODELS("sklearn.svm", "LinearSVC LinearSVR OneClassSVM SVC SVR"),
    MODELS("sklearn.tree", "DecisionTreeClassifier DecisionTreeRegressor"),
    {"sklearn.base", "BaseEstimator", USE_TYPE, RULE_REFLECTION, IS_A_TYPE},
    {"sklearn", "datasets", USE_REFUSED, RULE_IO, REACHES_FILES},
    {"sklearn.tree", "export_graphviz", USE_REFUSED, RULE_IO, REACHES_FILES},
    {"sklearn.ensemble", "StackingClassifier StackingRegressor", USE_REFUSED, RULE_REFLECTION,
     "calls methods by name. Use a voting ensemble, or fit the second model yourself"},
    {"sklearn.feature_selection", "RFE RFECV SelectFromModel", USE_REFUSED, RULE_REFLECTION,
     "looks up attributes by name. Use SelectKBest, or sort feature_importances_"},

    /* statsmodels. A model makes an attribute of every keyword that it is given. */
    SPELT_OUT("statsmodels.api", "GLM GLS Logit OLS Probit QuantReg RLM RecursiveLS WLS"),
    SPELT_OUT("statsmodels.api.families", "Binomial Gamma Gaussian Poisson"),
    SPELT_OUT("statsmodels.api.tsa", TIME_SERIES),
    SPELT_OUT("statsmodels.api.tsa.arima", "ARIMA"),
    SPELT_OUT("statsmodels.api.tsa.statespace", "SARIMAX"),
    SPELT_OUT("statsmodels.discrete.discrete_model", "Logit Probit"),
    SPELT_OUT("statsmodels.regression.linear_model", "GLS OLS WLS"),
    SPELT_OUT("statsmodels.regression.quantile_regression", "QuantReg"),
    SPELT_OUT("statsmodels.regression.recursive_ls", "RecursiveLS"),
    SPELT_OUT("statsmodels.regression.rolling", "RollingOLS RollingWLS"),
    SPELT_OUT("statsmodels.robust.robust_linear_model", "RLM"),
    SPELT_OUT("statsmodels.tsa.api", TIME_SERIES),
    SPELT_OUT("statsmodels.tsa.ar_model", "AutoReg"),
    SPELT_OUT("statsmodels.tsa.arima.model", "ARIMA"),
    SPELT_OUT("statsmodels.tsa.holtwinters", SMOOTHERS),
    SPELT_OUT("statsmodels.tsa.regime_switching.markov_autoregression", "MarkovAutoregression"),
    SPELT_OUT("statsmodels.tsa.regime_switching.markov_regression", "MarkovRegression"),
    SPELT_OUT("statsmodels.tsa.seasonal", "STL"),
    SPELT_OUT("statsmodels.tsa.statespace.sarimax", "SARIMAX"),
    SPELT_OUT("statsmodels.tsa.statespace.structural", "UnobservedComponents"),
    SPELT_OUT("statsmodels.tsa.vector_ar.var_model", "VAR"),
    SPELT_OUT("statsmodels.tsa.vector_ar.vecm", "VECM"),
    {"statsmodels", "datasets iolib", USE_REFUSED, RULE_IO, REACHES_FILES},
    {"statsmodels.api", "datasets iolib load load_pickle webdoc", USE_REFUSED, RULE_IO,
     REACHES_FILES},
    {"statsmodels", "formula", USE_REFUSED, RULE_DYNAMIC_CODE, RUNS_FORMULA},
    {"statsmodels.api", "formula", USE_REFUSED, RULE_DYNAMIC_CODE, RUNS_FORMULA},
    {NULL, "statsmodels.formula.api patsy", USE_REFUSED, RULE_DYNAMIC_CODE, RUNS_FORMULA},

    /* Calendars. */
    {"exchange_calendars", "ExchangeCalendar", USE_TYPE, RULE_REFLECTION, IS_A_TYPE},
    {"pandas_market_calendars", "MarketCalendar", USE_TYPE, RULE_REFLECTION, IS_A_TYPE},
    {"pandas.tseries.holiday", "AbstractHolidayCalendar", USE_BASE, RULE_REFLECTION, IS_A_BASE},

    /* logging. execute/runtime/amendments.py sends what any handler gets to the run's output. */
    {"logging", "basicConfig FileHandler Formatter NullHandler StreamHandler", USE_SPELT_CALL,
     RULE_REFLECTION, "can only be called, with its keywords written out and without `style`"},
    {"logging", "Logger", USE_TYPE, RULE_REFLECTION, IS_A_TYPE},
    {"logging", "config handlers", USE_REFUSED, RULE_IO,
     "reaches files or the network. Use logging.basicConfig(), which writes to the run's output"},

    /* Options. One of the others, plotting.backend, imports a module by name. */
    {"pandas", "set_option", USE_SET_OPTION, RULE_DYNAMIC_CODE,
     "can only set a display, mode or future option, with the option's name written out"},
    {"pandas.options.display", "float_format max_columns max_rows precision width", USE_SETTING, 0,
     NULL},
    {"pandas.options.mode", "chained_assignment copy_on_write", USE_SETTING, 0, NULL},

    /* What models expect to find. */
    {"backtesting.lib", "crossunder", USE_REFUSED, RULE_UNKNOWN_MEMBER,
     "does not exist. For `a` falling below `b`, write crossover(b, a)"},
    {"numpy", "NaN NAN Inf Infinity infty NINF PINF", USE_REFUSED, RULE_UNKNOWN_MEMBER,
     "was removed in numpy 2. Write np.nan or np.inf"},
    {"numpy", "float int float_ object", USE_REFUSED, RULE_UNKNOWN_MEMBER,
     "was removed from numpy. Write Python's own float, int or object"},
    {0},
};

const Dispatcher POLICY_DISPATCHERS[] = {
    {"agg", 0, "func"},
    {"aggregate", 0, "func"},
    {"apply", 0, "func"},
    {"filter", 0, "func"},
    {"transform", 0, "func"},
    {"progress_apply", 0, "func"},
    {"pivot_table", 3, "aggfunc"},
    {"pandas.pivot_table", 4, "aggfunc"},
    {"pandas.crosstab", 5, "aggfunc"},
    {"pandas.NamedAgg", 1, "aggfunc"},
    {"backtesting.lib.resample_apply", -1, "agg"},
    {0},
};

/* The methods that a dispatcher may be given by name. */
const char POLICY_REDUCERS[] =
    "abs all any bfill corr count cov cumcount cummax cummin cumprod cumsum diff exp ffill "
    "first idxmax idxmin kurt last log max mean median min nunique ohlc pct_change prod "
    "quantile rank sem shift size skew sqrt std sum var";

/* Keywords that name a cache of pickles, a formula, a method, or a template with attribute paths.
 */
const char POLICY_KEYWORDS[] = "design_info formula memory model_spec response_method style";

/* The groups of pandas options that set_option() may change. */
const char POLICY_OPTIONS[] = "display future mode";

/* Built-ins that a class may inherit from, beside exceptions and the names with USE_BASE. */
const char POLICY_BASES[] = "object int float str list dict";

/* The special names that a class may define. The others hook into attribute lookup, class
 * creation or copying. */
const char POLICY_SPECIAL_METHODS[] =
    "__init__ __post_init__ __repr__ __str__ __eq__ __ne__ __lt__ __le__ __gt__ __ge__ __hash__ "
    "__bool__ __len__ __iter__ __next__ __contains__ __getitem__ __setitem__ __call__ __float__ "
    "__int__ __neg__ __abs__ __add__ __sub__ __mul__ __truediv__ __radd__ __rsub__ __rmul__ "
    "__slots__";
