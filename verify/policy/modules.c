/* The modules that a strategy may import, and the members that it may use freely. No module is
 * allowed whole: each also holds its own imports, and most hold a way to files. */
#include "verify/policy/policy.h"

static const char BUILTINS[] =
    "abs all any ascii bin bool bytes callable chr classmethod complex dict divmod enumerate "
    "filter float format frozenset hasattr hash hex id int isinstance issubclass iter len list "
    "map max min next object oct ord pow print property range repr reversed round set slice "
    "sorted staticmethod str sum tuple zip Ellipsis NotImplemented __doc__ __name__ "
    "ArithmeticError "
    "AssertionError AttributeError BaseException DeprecationWarning Exception FileNotFoundError "
    "FloatingPointError FutureWarning ImportError IndexError KeyError KeyboardInterrupt "
    "LookupError ModuleNotFoundError NameError NotImplementedError OSError OverflowError "
    "RuntimeError RuntimeWarning StopIteration TypeError UserWarning ValueError Warning "
    "ZeroDivisionError";

static const char NUMPY[] =
    "abs absolute add all allclose amax amin angle any append apply_along_axis arange arccos "
    "arccosh arcsin arcsinh arctan arctan2 arctanh argmax argmin argpartition argsort argwhere "
    "around array array_equal array_split asanyarray asarray ascontiguousarray atleast_1d "
    "atleast_2d average bartlett bincount bitwise_and bitwise_or bitwise_xor blackman bool "
    "bool_ broadcast_to busday_count cbrt ceil choose clip column_stack complex128 compress "
    "concatenate conj convolve copy copysign corrcoef correlate cos cosh count_nonzero cov "
    "cross cumprod cumsum datetime64 deg2rad degrees delete diag diagonal diff digitize divide "
    "divmod dot double dstack dtype e ediff1d einsum empty empty_like equal errstate exp exp2 "
    "expand_dims expm1 extract eye fabs fill_diagonal finfo fix flatnonzero flip fliplr flipud "
    "float16 float32 float64 floating floor floor_divide fmax fmin fmod fromiter full full_like "
    "geomspace gradient greater greater_equal hamming hanning heaviside histogram histogram2d "
    "histogram_bin_edges hstack hypot identity iinfo imag inexact inf inner insert int16 int32 "
    "int64 int8 int_ integer interp intersect1d intp invert is_busday isclose isfinite isin "
    "isinf isnan isnat isneginf isposinf isreal isscalar issubdtype kaiser kron less less_equal "
    "lexsort linspace log log10 log1p log2 logaddexp logical_and logical_not logical_or "
    "logical_xor logspace matmul max maximum mean median meshgrid min minimum mod moveaxis "
    "multiply nan nan_to_num nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmedian "
    "nanmin nanpercentile nanprod nanquantile nanstd nansum nanvar ndenumerate ndim negative "
    "newaxis nonzero not_equal number ones ones_like outer pad partition percentile pi "
    "piecewise poly1d polyder polyfit polyval power prod ptp quantile r_ c_ rad2deg radians "
    "ravel real reciprocal remainder repeat reshape rint roll roots round searchsorted select "
    "set_printoptions setdiff1d seterr shape sign signbit sin sinc sinh size sort split sqrt "
    "square squeeze stack std subtract sum swapaxes take take_along_axis tan tanh tile "
    "timedelta64 trace transpose trapezoid tri tril triu trim_zeros true_divide trunc uint16 "
    "uint32 uint64 uint8 union1d unique unravel_index unwrap vander var vectorize vstack where "
    "zeros zeros_like";

static const char NUMPY_RANDOM[] =
    "beta binomial choice default_rng exponential gamma laplace lognormal multivariate_normal "
    "normal permutation poisson rand randint randn random random_sample seed shuffle "
    "standard_normal standard_t uniform RandomState";

static const char PANDAS[] =
    "Categorical DataFrame DateOffset DatetimeIndex Grouper Index IndexSlice Interval "
    "IntervalIndex MultiIndex NA NaT Period PeriodIndex RangeIndex Series Timedelta "
    "TimedeltaIndex Timestamp array bdate_range concat cut date_range factorize get_dummies "
    "infer_freq interval_range isna isnull melt merge merge_asof merge_ordered notna notnull "
    "period_range pivot qcut timedelta_range to_datetime to_numeric to_timedelta unique";

static const char OFFSETS[] =
    "BDay BMonthBegin BMonthEnd BQuarterBegin BQuarterEnd BYearBegin BYearEnd BusinessDay "
    "BusinessHour BusinessMonthBegin BusinessMonthEnd CBMonthBegin CBMonthEnd CDay "
    "CustomBusinessDay CustomBusinessHour CustomBusinessMonthBegin CustomBusinessMonthEnd "
    "DateOffset Day Easter Hour LastWeekOfMonth Micro Milli Minute MonthBegin MonthEnd Nano "
    "QuarterBegin QuarterEnd Second SemiMonthBegin SemiMonthEnd Week WeekOfMonth YearBegin YearEnd";

static const char HOLIDAYS[] =
    "EasterMonday GoodFriday Holiday USColumbusDay USFederalHolidayCalendar USLaborDay "
    "USMartinLutherKingJr USMemorialDay USPresidentsDay USThanksgivingDay FR MO SA SU TH TU WE "
    "after_nearest_workday before_nearest_workday nearest_workday next_monday "
    "next_monday_or_tuesday next_workday previous_friday previous_workday sunday_to_monday "
    "weekend_to_monday";

#define TALIB_INDICATORS                                                                           \
    "AC ACCBANDS ACOS AD ADD ADOSC ADR ADX ADXR ALMA AO APO AROON AROONOSC ASI ASIN ATAN ATR "     \
    "AVGDEV AVGPRICE BBANDS BBW BETA BOP CCI CDL2CROWS CDL3BLACKCROWS CDL3INSIDE "                 \
    "CDL3LINESTRIKE CDL3OUTSIDE CDL3STARSINSOUTH CDL3WHITESOLDIERS CDLABANDONEDBABY "              \
    "CDLADVANCEBLOCK CDLBELTHOLD CDLBREAKAWAY CDLCLOSINGMARUBOZU CDLCONCEALBABYSWALL "             \
    "CDLCOUNTERATTACK CDLDARKCLOUDCOVER CDLDOJI CDLDOJISTAR CDLDRAGONFLYDOJI CDLENGULFING "        \
    "CDLEVENINGDOJISTAR CDLEVENINGSTAR CDLGAPSIDESIDEWHITE CDLGRAVESTONEDOJI CDLHAMMER "           \
    "CDLHANGINGMAN CDLHARAMI CDLHARAMICROSS CDLHIGHWAVE CDLHIKKAKE CDLHIKKAKEMOD "                 \
    "CDLHOMINGPIGEON CDLIDENTICAL3CROWS CDLINNECK CDLINVERTEDHAMMER CDLKICKING "                   \
    "CDLKICKINGBYLENGTH CDLLADDERBOTTOM CDLLONGLEGGEDDOJI CDLLONGLINE CDLMARUBOZU "                \
    "CDLMATCHINGLOW CDLMATHOLD CDLMORNINGDOJISTAR CDLMORNINGSTAR CDLONNECK CDLPIERCING "           \
    "CDLRICKSHAWMAN CDLRISEFALL3METHODS CDLSEPARATINGLINES CDLSHOOTINGSTAR CDLSHORTLINE "          \
    "CDLSPINNINGTOP CDLSTALLEDPATTERN CDLSTICKSANDWICH CDLTAKURI CDLTASUKIGAP CDLTHRUSTING "       \
    "CDLTRISTAR CDLUNIQUE3RIVER CDLUPSIDEGAP2CROWS CDLXSIDEGAP3METHODS CEIL CG CHOP CHOPTR "       \
    "CKSP CMF CMO CMOU COPPOCK CORREL COS COSH CRSI CTI CUMSUM CVI DEMA DIV DONCHIAN DOSC DPO "    \
    "DX EFI EMA EMV ER ERI EXP FISHER FLOOR FOSC FRACTAL FRAMA HA HMA HT_DCPERIOD HT_DCPHASE "     \
    "HT_PHASOR HT_SINE HT_TRENDLINE HT_TRENDMODE IBS ICHIMOKU IMI KAMA KC KDJ KST KSTEXT "         \
    "KURTOSIS KVO LINEARREG LINEARREG_ANGLE LINEARREG_INTERCEPT LINEARREG_SLOPE LN LOG10 MA "      \
    "MACD MACDEXT MACDFIX MAMA MARKETFI MASSI MAVP MAX MAXINDEX MCGD MEDIAN MEDPRICE MFI "         \
    "MIDPOINT MIDPRICE MIN MININDEX MINMAX MINMAXINDEX MINUS_DI MINUS_DM MOM MULT NATR NVI "       \
    "OBV PERCENTB PERCENTILE PERCENTRANK PLUS_DI PLUS_DM PPO PSO PVI PVO PVT QSTICK RMA ROC "      \
    "ROCP ROCR ROCR100 ROGERSSATCHELL RSI RVI RVIR RVOL SAR SAREXT SI SIN SINH SMA SMI SQRT "      \
    "SQZMOM STC STDDEV STOCH STOCHF STOCHRSI SUB SUM SUPERTREND SWAK_2PHP SWAK_BP SWAK_BUTTER "    \
    "SWAK_GAUSS SWAK_HP T3 TAN TANH TEMA TRANGE TRIMA TRIX TSF TSI TYPPRICE ULTOSC VAR VHF "       \
    "VIDYA VORTEX VWAP VWMA WAD WAVETREND WCLPRICE WILLR WMA ZIGZAG ZLEMA"

#define TA_CANDLES "cdl_doji cdl_inside cdl_pattern cdl_z ha"
#define TA_CYCLES "dsp ebsw ht_dcperiod ht_dcphase ht_phasor ht_sine ht_trendmode msw"
#define TA_MOMENTUM                                                                                \
    "ao apo bias bop brar cci cfo cg cmo coppock cti dm er eri fisher fosc inertia kdj kst "       \
    "lrsi macd macdext macdfix mom pgo po ppo psl pvo qqe roc rocp rocr rocr100 rsi rsx rvgi "     \
    "slope smc_sweep smi squeeze squeeze_pro stc stoch stochf stochrsi td_seq trix trixh tsi "     \
    "uo vwmacd willr"
#define TA_OVERLAP                                                                                 \
    "alma avgprice dema ema fwma hilo hl2 hlc3 hma ht_trendline hwma ichimoku jma kama linreg "    \
    "linregangle linregintercept linregslope ma mama mavp mcgd medprice midpoint midprice "        \
    "mmar ohlc4 pwma rainbow rma sinwma sma ssf supertrend swma t3 tema trima tsf typprice "       \
    "vidya vwap vwma wcp wma zlma"
#define TA_PERFORMANCE "drawdown log_return percent_return"
#define TA_STATISTICS                                                                              \
    "beta correl entropy kurtosis mad md median quantile skew stderr stdev tos_stdevall "          \
    "variance zscore"
#define TA_TREND                                                                                   \
    "adx adxr amat aroon chop cksp cpr decay decreasing dpo dx edecay increasing long_run "        \
    "minus_dm plus_dm pmax psar qstick sarext short_run tsignals ttm_trend vhf vortex "            \
    "xsignals"
#define TA_VOLATILITY                                                                              \
    "aberration accbands atr avolume bbands ce cvi donchian hvol hwc kc massi natr pdist rvi "     \
    "thermo true_range ui"
#define TA_VOLUME                                                                                  \
    "ad adosc aobv cmf efi emv eom kvo marketfi mfi nvi obv pvi pvol pvr pvt vfi vosc vp wad"

static const char PANDAS_TA[] =
    "above above_value below below_value cdl cross cross_value crossover " TA_CANDLES " " TA_CYCLES
    " " TA_MOMENTUM " " TA_OVERLAP " " TA_PERFORMANCE " " TA_STATISTICS " " TA_TREND
    " " TA_VOLATILITY " " TA_VOLUME;

static const char SIGNAL[] =
    "argrelextrema argrelmax argrelmin bessel butter cheby1 cheby2 coherence convolve "
    "convolve2d correlate correlation_lags detrend fftconvolve filtfilt find_peaks firwin "
    "get_window hilbert lfilter lfilter_zi medfilt peak_prominences peak_widths periodogram "
    "savgol_coeffs savgol_filter sosfilt sosfiltfilt welch wiener";

static const char STATS[] =
    "describe entropy gmean hmean iqr jarque_bera kendalltau ks_2samp kurtosis linregress "
    "median_abs_deviation mode moment normaltest pearsonr percentileofscore rankdata "
    "scoreatpercentile sem shapiro siegelslopes skew spearmanr theilslopes trim_mean "
    "ttest_1samp ttest_ind variation zscore gaussian_kde";

static const char DISTRIBUTION[] = "cdf fit interval isf logcdf logpdf pdf ppf rvs sf";

static const char NDIMAGE[] =
    "convolve1d gaussian_filter gaussian_filter1d generic_filter label maximum_filter "
    "maximum_filter1d median_filter minimum_filter minimum_filter1d percentile_filter "
    "rank_filter shift uniform_filter uniform_filter1d";

static const char MATH[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh degrees dist e erf "
    "erfc exp exp2 expm1 fabs factorial floor fmod frexp fsum gamma gcd hypot inf isclose "
    "isfinite isinf isnan isqrt lcm ldexp lgamma log log10 log1p log2 modf nan nextafter perm "
    "pi pow prod radians remainder sin sinh sqrt tan tanh tau trunc ulp";

static const char TA_FEATURES[] = "add_all_ta_features add_momentum_ta add_others_ta add_trend_ta "
                                  "add_volatility_ta add_volume_ta";

static const char METRICS[] =
    "accuracy_score auc average_precision_score balanced_accuracy_score brier_score_loss "
    "calinski_harabasz_score classification_report cohen_kappa_score confusion_matrix "
    "davies_bouldin_score explained_variance_score f1_score fbeta_score log_loss matthews_corrcoef "
    "max_error mean_absolute_error mean_absolute_percentage_error mean_squared_error "
    "mean_squared_log_error median_absolute_error mutual_info_score pairwise_distances "
    "precision_recall_curve precision_recall_fscore_support precision_score r2_score recall_score "
    "roc_auc_score roc_curve root_mean_squared_error silhouette_score";

#define SERIES_TESTS                                                                               \
    "acf acovf adfuller arma_order_select_ic bds ccf coint kpss pacf q_stat zivot_andrews"
#define SERIES_TOOLS "add_trend detrend lagmat"

static const char TIME_SERIES[] = SERIES_TESTS " " SERIES_TOOLS " seasonal_decompose";
static const char STATTOOLS[] = SERIES_TESTS " grangercausalitytests";

static const char LOGGING[] =
    "CRITICAL DEBUG ERROR FATAL INFO NOTSET WARN WARNING captureWarnings critical debug disable "
    "error exception getLevelName getLogger info log root warn warning";

static const char RANDOM_NUMBERS[] = "Draws random numbers.";
static const char ARRAYS[] = "Computes with numpy and pandas.";
static const char SCIPY[] = "Computes with scipy.";
static const char PANDAS_TA_USE[] = "Computes indicators with pandas-ta.";
static const char TALIB[] = "Computes indicators with TA-Lib.";
static const char TA_USE[] = "Computes indicators with ta.";
static const char SKLEARN[] = "Fits models with scikit-learn.";
static const char STATSMODELS[] = "Computes with statsmodels.";
static const char CALENDARS[] = "Reads an exchange's calendar.";

const Module POLICY_MODULES[] = {
    {"builtins", BUILTINS, NULL, NULL},
    {"backtesting", "", "Strategy", NULL},
    {"backtesting.lib", "barssince cross crossover quantile",
     "crossover, cross, barssince, quantile, resample_apply, SignalStrategy, TrailingStrategy",
     NULL},
    {"backtesting.test", "SMA", "SMA", NULL},
    {"backtesting.backtesting", "", NULL, NULL},
    /* The market's sessions, and what the sandbox provides to a script whose driver was adapted. */
    {"rbi", "sessions sessions_left bars backtest backtest_fractional run",
     "Portfolio, sessions_left", NULL},
    {"talib", TALIB_INDICATORS " MA_Type", "its indicators", TALIB},
    {"talib.abstract", TALIB_INDICATORS " Function", NULL, TALIB},
    {"pandas_ta", PANDAS_TA, "its indicators", PANDAS_TA_USE},
    {"pandas_ta_classic", PANDAS_TA, NULL, PANDAS_TA_USE},
    {"pandas_ta.candles", TA_CANDLES, NULL, PANDAS_TA_USE},
    {"pandas_ta.cycles", TA_CYCLES, NULL, PANDAS_TA_USE},
    {"pandas_ta.momentum", TA_MOMENTUM, NULL, PANDAS_TA_USE},
    {"pandas_ta.overlap", TA_OVERLAP, NULL, PANDAS_TA_USE},
    {"pandas_ta.performance", TA_PERFORMANCE, NULL, PANDAS_TA_USE},
    {"pandas_ta.statistics", TA_STATISTICS, NULL, PANDAS_TA_USE},
    {"pandas_ta.trend", TA_TREND, NULL, PANDAS_TA_USE},
    {"pandas_ta.volatility", TA_VOLATILITY, NULL, PANDAS_TA_USE},
    {"pandas_ta.volume", TA_VOLUME, NULL, PANDAS_TA_USE},
    {"ta", TA_FEATURES, "", TA_USE},
    {"ta.momentum",
     "AwesomeOscillatorIndicator KAMAIndicator PercentagePriceOscillator "
     "PercentageVolumeOscillator ROCIndicator RSIIndicator StochRSIIndicator StochasticOscillator "
     "TSIIndicator UltimateOscillator WilliamsRIndicator awesome_oscillator kama ppo ppo_hist "
     "ppo_signal pvo pvo_hist pvo_signal roc rsi stoch stoch_signal stochrsi stochrsi_d stochrsi_k "
     "tsi ultimate_oscillator williams_r",
     NULL, TA_USE},
    {"ta.others",
     "CumulativeReturnIndicator DailyLogReturnIndicator DailyReturnIndicator cumulative_return "
     "daily_log_return daily_return",
     NULL, TA_USE},
    {"ta.trend",
     "ADXIndicator AroonIndicator CCIIndicator DPOIndicator EMAIndicator IchimokuIndicator "
     "KSTIndicator MACD MassIndex PSARIndicator SMAIndicator STCIndicator TRIXIndicator "
     "VortexIndicator WMAIndicator adx adx_neg adx_pos aroon_down aroon_up cci dpo ema_indicator "
     "ichimoku_a ichimoku_b ichimoku_base_line ichimoku_conversion_line kst kst_sig macd macd_diff "
     "macd_signal mass_index psar_down psar_down_indicator psar_up psar_up_indicator sma_indicator "
     "stc trix vortex_indicator_neg vortex_indicator_pos wma_indicator",
     NULL, TA_USE},
    {"ta.volatility",
     "AverageTrueRange BollingerBands DonchianChannel KeltnerChannel UlcerIndex average_true_range "
     "bollinger_hband bollinger_hband_indicator bollinger_lband bollinger_lband_indicator "
     "bollinger_mavg bollinger_pband bollinger_wband donchian_channel_hband donchian_channel_lband "
     "donchian_channel_mband donchian_channel_pband donchian_channel_wband keltner_channel_hband "
     "keltner_channel_hband_indicator keltner_channel_lband keltner_channel_lband_indicator "
     "keltner_channel_mband keltner_channel_pband keltner_channel_wband ulcer_index",
     NULL, TA_USE},
    {"ta.volume",
     "AccDistIndexIndicator ChaikinMoneyFlowIndicator EaseOfMovementIndicator ForceIndexIndicator "
     "MFIIndicator NegativeVolumeIndexIndicator OnBalanceVolumeIndicator VolumePriceTrendIndicator "
     "VolumeWeightedAveragePrice acc_dist_index chaikin_money_flow ease_of_movement force_index "
     "money_flow_index negative_volume_index on_balance_volume sma_ease_of_movement "
     "volume_price_trend volume_weighted_average_price",
     NULL, TA_USE},
    {"ta.utils", "dropna", NULL, TA_USE},
    {"ta.wrapper", TA_FEATURES, NULL, TA_USE},
    {"numpy", NUMPY, "arrays and mathematics", ARRAYS},
    {"numpy.fft", "fft fftfreq fftshift ifft irfft rfft rfftfreq", "", NULL},
    {"numpy.lib", "", NULL, NULL},
    {"numpy.lib.stride_tricks", "sliding_window_view", "sliding_window_view", NULL},
    {"numpy.linalg",
     "LinAlgError cholesky cond det eig eigh eigvals eigvalsh inv lstsq matrix_power "
     "matrix_rank norm pinv qr slogdet solve svd",
     "", NULL},
    {"numpy.polynomial", "Polynomial", NULL, NULL},
    {"numpy.polynomial.polynomial", "Polynomial polyfit polyval", NULL, NULL},
    {"numpy.random", NUMPY_RANDOM, "", RANDOM_NUMBERS},
    {"numpy.typing", "ArrayLike", NULL, NULL},
    {"pandas", PANDAS, "Series, DataFrame, dates, concat, merge", ARRAYS},
    {"pandas.api", "", NULL, NULL},
    {"pandas.api.types",
     "is_bool_dtype is_datetime64_any_dtype is_float_dtype is_integer_dtype is_numeric_dtype "
     "is_scalar",
     NULL, NULL},
    {"pandas.errors", "PerformanceWarning SettingWithCopyWarning", NULL, NULL},
    {"pandas.offsets", OFFSETS, NULL, NULL},
    {"pandas.tseries", "", NULL, NULL},
    {"pandas.tseries.frequencies", "to_offset", NULL, NULL},
    {"pandas.tseries.holiday", HOLIDAYS, NULL, NULL},
    {"pandas.tseries.offsets", OFFSETS, NULL, NULL},
    {"pandas.options", "", NULL, NULL},
    {"pandas.options.display", "", NULL, NULL},
    {"pandas.options.mode", "", NULL, NULL},
    {"scipy", "", NULL, SCIPY},
    {"scipy.cluster", "", NULL, SCIPY},
    {"scipy.cluster.hierarchy", "fcluster leaves_list linkage", "", SCIPY},
    {"scipy.fft", "dct fft fftfreq idct ifft irfft rfft rfftfreq", "", SCIPY},
    {"scipy.interpolate", "CubicSpline PchipInterpolator UnivariateSpline interp1d", "", SCIPY},
    {"scipy.linalg", "cholesky det eig eigh inv lstsq norm pinv solve svd toeplitz", "", SCIPY},
    {"scipy.ndimage", NDIMAGE, "", SCIPY},
    {"scipy.optimize", "brentq curve_fit least_squares minimize minimize_scalar newton nnls", "",
     SCIPY},
    {"scipy.signal", SIGNAL, "", SCIPY},
    {"scipy.spatial", "", NULL, SCIPY},
    {"scipy.spatial.distance", "pdist squareform", "", SCIPY},
    {"scipy.special", "comb erf erfc erfinv expit gamma gammaln logit logsumexp ndtr ndtri softmax",
     "", SCIPY},
    {"scipy.stats", STATS, "", SCIPY},
    /* Objects, held to the rules for modules: a distribution builds code from its attributes. */
    {"scipy.stats.beta", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.cauchy", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.chi2", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.expon", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.f", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.gamma", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.genpareto", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.laplace", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.lognorm", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.norm", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.skewnorm", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.t", DISTRIBUTION, NULL, SCIPY},
    {"scipy.stats.uniform", DISTRIBUTION, NULL, SCIPY},
    /* The classes of these two are in restrictions.c. */
    {"sklearn", "clone", "", SKLEARN},
    {"sklearn.base", "clone", NULL, SKLEARN},
    {"sklearn.calibration", "", NULL, SKLEARN},
    {"sklearn.cluster", "", NULL, SKLEARN},
    {"sklearn.compose", "", NULL, SKLEARN},
    {"sklearn.covariance", "", NULL, SKLEARN},
    {"sklearn.decomposition", "", NULL, SKLEARN},
    {"sklearn.discriminant_analysis", "", NULL, SKLEARN},
    {"sklearn.dummy", "", NULL, SKLEARN},
    {"sklearn.ensemble", "", NULL, SKLEARN},
    {"sklearn.exceptions",
     "ConvergenceWarning DataConversionWarning NotFittedError UndefinedMetricWarning", NULL,
     SKLEARN},
    {"sklearn.feature_selection",
     "chi2 f_classif f_regression mutual_info_classif mutual_info_regression", NULL, SKLEARN},
    {"sklearn.impute", "", NULL, SKLEARN},
    {"sklearn.inspection", "permutation_importance", NULL, SKLEARN},
    {"sklearn.linear_model", "", NULL, SKLEARN},
    {"sklearn.metrics", METRICS, NULL, SKLEARN},
    {"sklearn.metrics.pairwise", "cosine_similarity euclidean_distances rbf_kernel", NULL, SKLEARN},
    {"sklearn.mixture", "", NULL, SKLEARN},
    {"sklearn.model_selection", "cross_val_predict cross_val_score cross_validate train_test_split",
     NULL, SKLEARN},
    {"sklearn.multiclass", "", NULL, SKLEARN},
    {"sklearn.multioutput", "", NULL, SKLEARN},
    {"sklearn.naive_bayes", "", NULL, SKLEARN},
    {"sklearn.neighbors", "", NULL, SKLEARN},
    {"sklearn.neural_network", "", NULL, SKLEARN},
    {"sklearn.pipeline", "", NULL, SKLEARN},
    {"sklearn.preprocessing", "minmax_scale normalize robust_scale scale", NULL, SKLEARN},
    {"sklearn.svm", "", NULL, SKLEARN},
    {"sklearn.tree", "export_text", NULL, SKLEARN},
    {"sklearn.utils", "resample shuffle", NULL, SKLEARN},
    {"sklearn.utils.class_weight", "compute_class_weight compute_sample_weight", NULL, SKLEARN},
    {"statsmodels", "", "no formulas", STATSMODELS},
    {"statsmodels.api", "add_constant", NULL, STATSMODELS},
    {"statsmodels.api.families", "", NULL, STATSMODELS},
    {"statsmodels.api.nonparametric", "lowess", NULL, STATSMODELS},
    {"statsmodels.api.robust", "mad", NULL, STATSMODELS},
    {"statsmodels.api.stats", "acorr_ljungbox durbin_watson jarque_bera", NULL, STATSMODELS},
    {"statsmodels.api.tools", "add_constant", NULL, STATSMODELS},
    {"statsmodels.api.tsa", TIME_SERIES, NULL, STATSMODELS},
    {"statsmodels.api.tsa.arima", "", NULL, STATSMODELS},
    {"statsmodels.api.tsa.filters", "bkfilter cffilter hpfilter", NULL, STATSMODELS},
    {"statsmodels.api.tsa.statespace", "", NULL, STATSMODELS},
    {"statsmodels.api.tsa.stattools", STATTOOLS, NULL, STATSMODELS},
    {"statsmodels.discrete", "", NULL, STATSMODELS},
    {"statsmodels.discrete.discrete_model", "", NULL, STATSMODELS},
    {"statsmodels.nonparametric", "", NULL, STATSMODELS},
    {"statsmodels.nonparametric.smoothers_lowess", "lowess", NULL, STATSMODELS},
    {"statsmodels.regression", "", NULL, STATSMODELS},
    {"statsmodels.regression.linear_model", "yule_walker", NULL, STATSMODELS},
    {"statsmodels.regression.quantile_regression", "", NULL, STATSMODELS},
    {"statsmodels.regression.recursive_ls", "", NULL, STATSMODELS},
    {"statsmodels.regression.rolling", "", NULL, STATSMODELS},
    {"statsmodels.robust", "mad", NULL, STATSMODELS},
    {"statsmodels.robust.robust_linear_model", "", NULL, STATSMODELS},
    {"statsmodels.stats", "", NULL, STATSMODELS},
    {"statsmodels.stats.diagnostic", "acorr_ljungbox het_arch het_breuschpagan het_white", NULL,
     STATSMODELS},
    {"statsmodels.stats.outliers_influence", "variance_inflation_factor", NULL, STATSMODELS},
    {"statsmodels.stats.stattools", "durbin_watson jarque_bera", NULL, STATSMODELS},
    {"statsmodels.tools", "add_constant", NULL, STATSMODELS},
    {"statsmodels.tools.eval_measures", "mse rmse", NULL, STATSMODELS},
    {"statsmodels.tools.sm_exceptions", "ConvergenceWarning InterpolationWarning ValueWarning",
     NULL, STATSMODELS},
    {"statsmodels.tools.tools", "add_constant", NULL, STATSMODELS},
    {"statsmodels.tsa", "", NULL, STATSMODELS},
    {"statsmodels.tsa.api", TIME_SERIES, NULL, STATSMODELS},
    {"statsmodels.tsa.ar_model", "ar_select_order", NULL, STATSMODELS},
    {"statsmodels.tsa.arima", "", NULL, STATSMODELS},
    {"statsmodels.tsa.arima.model", "", NULL, STATSMODELS},
    {"statsmodels.tsa.filters", "", NULL, STATSMODELS},
    {"statsmodels.tsa.filters.hp_filter", "hpfilter", NULL, STATSMODELS},
    {"statsmodels.tsa.holtwinters", "", NULL, STATSMODELS},
    {"statsmodels.tsa.regime_switching", "", NULL, STATSMODELS},
    {"statsmodels.tsa.regime_switching.markov_autoregression", "", NULL, STATSMODELS},
    {"statsmodels.tsa.regime_switching.markov_regression", "", NULL, STATSMODELS},
    {"statsmodels.tsa.seasonal", "seasonal_decompose", NULL, STATSMODELS},
    {"statsmodels.tsa.statespace", "", NULL, STATSMODELS},
    {"statsmodels.tsa.statespace.sarimax", "", NULL, STATSMODELS},
    {"statsmodels.tsa.statespace.structural", "", NULL, STATSMODELS},
    {"statsmodels.tsa.stattools", STATTOOLS, NULL, STATSMODELS},
    {"statsmodels.tsa.tsatools", SERIES_TOOLS, NULL, STATSMODELS},
    {"statsmodels.tsa.vector_ar", "", NULL, STATSMODELS},
    {"statsmodels.tsa.vector_ar.var_model", "", NULL, STATSMODELS},
    {"statsmodels.tsa.vector_ar.vecm", "coint_johansen", NULL, STATSMODELS},
    {"exchange_calendars", "get_calendar get_calendar_names", NULL, CALENDARS},
    {"pandas_market_calendars",
     "convert_freq date_range get_calendar get_calendar_names mark_session merge_schedules", NULL,
     CALENDARS},
    {"tqdm", "tqdm tqdm_notebook trange", NULL, NULL},
    {"tqdm.auto", "tqdm trange", NULL, NULL},
    {"tqdm.autonotebook", "tqdm trange", NULL, NULL},
    {"tqdm.notebook", "tqdm tqdm_notebook trange", NULL, NULL},
    {"__future__", "annotations division print_function", NULL, NULL},
    {"abc", "abstractmethod", NULL, NULL},
    {"bisect", "bisect bisect_left bisect_right insort insort_left insort_right", "", NULL},
    {"calendar",
     "FRIDAY MONDAY SATURDAY SUNDAY THURSDAY TUESDAY WEDNESDAY day_abbr day_name isleap "
     "month_abbr month_name monthcalendar monthrange weekday",
     "", NULL},
    {"collections", "Counter OrderedDict defaultdict deque namedtuple", "", NULL},
    {"collections.abc", "", NULL, NULL},
    {"copy", "copy deepcopy", "", NULL},
    {"dataclasses", "asdict astuple replace", "", NULL},
    {"datetime", "UTC date datetime time timedelta timezone", "", NULL},
    {"decimal",
     "Decimal ROUND_CEILING ROUND_DOWN ROUND_FLOOR ROUND_HALF_EVEN ROUND_HALF_UP ROUND_UP", NULL,
     NULL},
    {"enum", "auto unique", "", NULL},
    {"functools", "cache cached_property cmp_to_key lru_cache partial reduce",
     "partial, reduce, cache, lru_cache", NULL},
    {"heapq", "heapify heappop heappush heappushpop heapreplace nlargest nsmallest", "", NULL},
    {"itertools",
     "accumulate chain combinations compress count cycle dropwhile filterfalse groupby islice "
     "pairwise permutations product repeat starmap takewhile tee zip_longest",
     "", NULL},
    {"json", "JSONDecodeError dumps loads", NULL, NULL},
    {"logging", LOGGING, NULL, "Logs to the run's output, whatever file it names."},
    {"math", MATH, "", NULL},
    {"operator", "add and_ eq ge gt itemgetter le lt mul ne neg not_ or_ sub truediv", NULL, NULL},
    {"pytz", "UTC timezone utc", NULL, NULL},
    {"random",
     "Random betavariate choice choices expovariate gauss lognormvariate normalvariate randint "
     "random randrange sample seed shuffle triangular uniform",
     "", RANDOM_NUMBERS},
    {"statistics",
     "NormalDist StatisticsError correlation covariance fmean geometric_mean harmonic_mean "
     "linear_regression mean median median_high median_low mode multimode pstdev pvariance "
     "quantiles stdev variance",
     "", NULL},
    {"time", "monotonic perf_counter time", NULL, "Reads the clock."},
    {"typing",
     "Any Callable ClassVar Deque Dict Final Iterable Iterator List Literal Mapping Optional "
     "Sequence Set TYPE_CHECKING Tuple Type TypeVar Union cast",
     "", NULL},
    {"warnings", "catch_warnings filterwarnings simplefilter warn", "", NULL},
    {"zoneinfo", "ZoneInfo ZoneInfoNotFoundError", "", NULL},
    {0},
};
