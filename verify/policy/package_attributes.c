/* Attributes of the objects that a script can hold only if it imports their package. These rows
 * are in force only then, so other scripts keep names such as `memory` and `load` for their own. */
#include "verify/policy/policy.h"

static const char TA[] =
    "acc_dist_index adx adx_neg adx_pos aroon_down aroon_indicator aroon_up average_true_range "
    "awesome_oscillator bollinger_hband bollinger_hband_indicator bollinger_lband "
    "bollinger_lband_indicator bollinger_mavg bollinger_pband bollinger_wband cci "
    "chaikin_money_flow cumulative_return daily_log_return daily_return donchian_channel_hband "
    "donchian_channel_lband donchian_channel_mband donchian_channel_pband donchian_channel_wband "
    "dpo ease_of_movement ema_indicator force_index ichimoku_a ichimoku_b ichimoku_base_line "
    "ichimoku_conversion_line kama keltner_channel_hband keltner_channel_hband_indicator "
    "keltner_channel_lband keltner_channel_lband_indicator keltner_channel_mband "
    "keltner_channel_pband keltner_channel_wband kst kst_diff kst_sig macd macd_diff macd_signal "
    "mass_index money_flow_index negative_volume_index on_balance_volume ppo ppo_hist ppo_signal "
    "psar psar_down psar_down_indicator psar_up psar_up_indicator pvo pvo_hist pvo_signal roc rsi "
    "sma_ease_of_movement sma_indicator stc stoch stoch_signal stochrsi stochrsi_d stochrsi_k trix "
    "tsi ulcer_index ultimate_oscillator volume_price_trend volume_weighted_average_price "
    "vortex_indicator_diff vortex_indicator_neg vortex_indicator_pos williams_r wma";

static const char SKLEARN[] =
    "aic bic cost_complexity_pruning_path decision_function fit_predict fit_transform get_depth "
    "get_feature_names_out get_n_leaves get_n_splits get_support importances importances_mean "
    "importances_std inverse_transform kneighbors mahalanobis named_steps partial_fit predict "
    "predict_log_proba predict_proba score score_samples set_output staged_predict steps toarray "
    "alpha "
    "max_depth n_clusters n_components n_estimators n_neighbors n_splits alpha_ best_estimator_ "
    "best_index_ best_params_ best_score_ categories_ center_ classes_ cluster_centers_ coef_ "
    "components_ converged_ covariance_ covariances_ cv_results_ data_max_ data_min_ data_range_ "
    "estimator_ estimators_ explained_variance_ explained_variance_ratio_ feature_importances_ "
    "feature_names_in_ inertia_ inlier_mask_ intercept_ labels_ loss_ loss_curve_ mean_ means_ "
    "min_ n_components_ n_features_in_ n_iter_ named_estimators_ named_transformers_ "
    "negative_outlier_factor_ oob_score_ precision_ pvalues_ scale_ scores_ shrinkage_ "
    "singular_values_ support_vectors_ var_ weights_";

static const char STATSMODELS[] =
    "aic aic_min_order alpha ar_lags arparams as_text beta bic bic_min_order bse coefs conf_int "
    "cov_params critical_values cvm cvt df_model df_resid eig endog ess evec exog "
    "expected_durations f_pvalue f_test filtered filtered_marginal_probabilities filtered_state "
    "fit_regularized fittedvalues forecast forecast_interval fvalue get_forecast get_prediction "
    "get_robustcov_results hqic k_ar lags level llf lr1 lr2 maparams max_eig_stat "
    "max_eig_stat_crit_vals mle_retvals model mse mse_resid mse_total nobs observed param_names "
    "params predict predicted_marginal_probabilities predicted_mean prsquared pvalues "
    "recursive_coefficients regime_transition resid rsquared rsquared_adj scale se_mean season "
    "seasonal select_order selected_orders sigma2 simulate slope smooth smoothed "
    "smoothed_marginal_probabilities smoothed_state sse ssr summary summary_frame t_test tables "
    "test_causality trace_stat trace_stat_crit_vals trend tvalues var_pred_mean weights";

static const char EXCHANGE_CALENDARS[] =
    "adhoc_holidays break_ends break_starts close_times closes date_to_session early_closes "
    "first_minute first_minutes first_session has_break is_break_minute is_open_at_time "
    "is_open_on_minute is_session is_trading_minute last_minute last_minutes last_session "
    "late_opens minute_offset minute_to_future_session minute_to_past_session minute_to_session "
    "minute_to_trading_minute minutes_distance minutes_in_range minutes_to_sessions minutes_window "
    "next_close next_minute next_open next_session open_times opens previous_close previous_minute "
    "previous_open previous_session regular_holidays schedule session_break_end "
    "session_break_start session_close session_first_last_minute session_first_minute "
    "session_has_break session_last_minute session_minutes session_offset session_open "
    "session_open_close sessions sessions_distance sessions_in_range sessions_minutes "
    "sessions_minutes_count sessions_window trading_index holidays weekmask";

static const char MARKET_CALENDARS[] =
    "adhoc_holidays break_end break_start close_time close_time_on date_range_htf days_at_time "
    "early_closes full_name get_time get_time_on holidays is_open_now late_opens market_close "
    "market_open market_times open_at_time open_time open_time_on regular_holidays "
    "regular_market_times schedule schedule_from_days special_dates valid_days weekmask";

static const char LOGGING[] =
    "addHandler critical debug disabled error exception flush getChild getEffectiveLevel handlers "
    "hasHandlers isEnabledFor level log propagate removeHandler setFormatter setLevel warn warning";

static const char TQDM[] = "n pandas progress_map refresh reset set_description "
                           "set_description_str set_postfix set_postfix_str write";

static const char BY_NAME[] =
    "reads or sets attributes by name. Use the ones that you need directly";

static const char IS_INSIDE[] =
    "leads to the library's insides. If it is your own attribute, give it another name";

const Permission POLICY_PACKAGE_ATTRIBUTES[] = {
    {"ta", TA, USE_FREE, 0, NULL},
    {"sklearn", SKLEARN, USE_FREE, 0, NULL},
    {"statsmodels", STATSMODELS, USE_FREE, 0, NULL},
    {"exchange_calendars", EXCHANGE_CALENDARS, USE_FREE, 0, NULL},
    {"pandas_market_calendars", MARKET_CALENDARS, USE_FREE, 0, NULL},
    {"pandas", "holidays rules", USE_FREE, 0, NULL},
    {"pytz", "zone", USE_FREE, 0, NULL},
    {"zoneinfo", "key", USE_FREE, 0, NULL},
    {"logging", LOGGING, USE_FREE, 0, NULL},
    {"tqdm", TQDM, USE_FREE, 0, NULL},

    {"sklearn", "memory", USE_REFUSED, RULE_IO, "names a folder of pickles. Leave it out"},
    {"sklearn", "get_params estimator_params", USE_REFUSED, RULE_REFLECTION, BY_NAME},
    {"sklearn", "set_params", USE_CALL, RULE_REFLECTION,
     "can only be called, and not for `memory`"},
    {"sklearn", "baseclass loss_functions tree_", USE_REFUSED, RULE_REFLECTION, IS_INSIDE},

    {"statsmodels", "save load", USE_REFUSED, RULE_IO,
     "writes or reads a pickle. Fit the model in the strategy"},
    {"statsmodels", "from_formula formula design_info model_spec", USE_REFUSED, RULE_DYNAMIC_CODE,
     "runs the text of a formula as code. Give the model its columns"},
    {"statsmodels",
     "attach_generic_columns attach_generic_columns_2d info_criteria remove_data wrap_output",
     USE_REFUSED, RULE_REFLECTION, BY_NAME},
    {"statsmodels",
     "dist dbn get_distribution initialization links model_class safe_links ssm filter_results "
     "prediction_results "
     "smoother_results",
     USE_REFUSED, RULE_REFLECTION, IS_INSIDE},
    {"statsmodels", "plot_components plot_diagnostics plot_index plot_predict", USE_REFUSED,
     RULE_DRIVER, "plots, and rbi does that itself. Remove it"},

    {"logging", "baseFilename exc_info findCaller makeRecord manager", USE_REFUSED, RULE_REFLECTION,
     IS_INSIDE},

    {"tqdm", "progress_apply", USE_DISPATCH, RULE_REFLECTION,
     "can call any method whose name it is given. Call it directly, with a lambda or a function"},
    {0},
};
