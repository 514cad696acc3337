# Each alert is quiet at first, and then fires for the one series that is in trouble.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="rehearse",instance="a"}', values: 1 0x20}
      - {series: 'up{job="rehearse",instance="b"}', values: 1 0 0 1x18}
      - {series: 'up{job="other"}', values: 0x20}
    alert_rule_test:
      - {alertname: RehearseServiceDown, eval_time: 4m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseServiceDown", alertstate="firing"}
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseServiceDown", alertstate="firing", severity="page", job="rehearse", instance="a"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x20}
    alert_rule_test:
      - {alertname: RehearseNotScraped, eval_time: 4m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseNotScraped", alertstate="firing"}
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseNotScraped", alertstate="firing", severity="page"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_database_up{instance="a"}', values: 1 0x20}
      - {series: 'rehearse_database_up{instance="b"}', values: 1x20}
    alert_rule_test:
      - {alertname: RehearseDatabaseDown, eval_time: 1m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseDatabaseDown", alertstate="firing"}
        eval_time: 4m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseDatabaseDown", alertstate="firing", severity="page"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_outages_total{of="kafka"}', values: 0+2x20}
      - {series: 'rehearse_outages_total{of="scheduler"}', values: 0 9x20}
    alert_rule_test:
      - {alertname: RehearseOutage, eval_time: 4m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseOutage", alertstate="firing"}
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseOutage", alertstate="firing", severity="page", of="kafka"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_outbox_oldest_seconds{instance="a"}', values: 0+60x20}
      - {series: 'rehearse_outbox_oldest_seconds{instance="b"}', values: NaN NaN NaN NaN NaN NaN NaN NaN}
    alert_rule_test:
      - {alertname: RehearseOutboxStuck, eval_time: 3m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseOutboxStuck", alertstate="firing"}
        eval_time: 6m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseOutboxStuck", alertstate="firing", severity="page"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_workers{queue="judge"}', values: 1 0x20}
      - {series: 'rehearse_workers{queue="simulation"}', values: 2x20}
      - {series: 'rehearse_workers{queue="sandbox"}', values: 0x20}
    alert_rule_test:
      - {alertname: RehearseNoWorkers, eval_time: 4m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseNoWorkers", alertstate="firing"}
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseNoWorkers", alertstate="firing", severity="page", queue="judge"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_jobs_backlog{queue="gpu"}', values: 5x40}
      - {series: 'rehearse_jobs_seconds_count{queue="gpu"}', values: 7x40}
      - {series: 'rehearse_jobs_backlog{queue="judge"}', values: 9000x40}
      - {series: 'rehearse_jobs_seconds_count{queue="judge"}', values: 0+1x40}
      - {series: 'rehearse_jobs_backlog{queue="simulation"}', values: 0x40}
      - {series: 'rehearse_jobs_backlog{queue="sandbox"}', values: 9x40}
      - {series: 'rehearse_jobs_running{queue="sandbox"}', values: 4x40}
    alert_rule_test:
      - {alertname: RehearseQueueStalled, eval_time: 14m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseQueueStalled", alertstate="firing"}
        eval_time: 17m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseQueueStalled", alertstate="firing", severity="page", queue="gpu"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_jobs_seconds_count{queue="judge"}', values: 0+5x40}
      - {series: 'rehearse_results_total{outcome="pass"}', values: 3x40}
      - {series: 'rehearse_jobs_backlog{queue="gpu"}', values: 0x40}
    alert_rule_test:
      - {alertname: RehearseResultsNotStored, eval_time: 14m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseResultsNotStored", alertstate="firing"}
        eval_time: 18m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseResultsNotStored", alertstate="firing", severity="page"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_runs_lost_total', values: 0 0 0 1x20}
    alert_rule_test:
      - {alertname: RehearseRunsLost, eval_time: 1m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseRunsLost", alertstate="firing"}
        eval_time: 4m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseRunsLost", alertstate="firing", severity="page"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_faults_total{fault="platform"}', values: 0 1 1 20x20}
      - {series: 'rehearse_faults_total{fault="agent"}', values: 0+99x20}
    alert_rule_test:
      - {alertname: RehearsePlatformFaults, eval_time: 1m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearsePlatformFaults", alertstate="firing"}
        eval_time: 4m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearsePlatformFaults", alertstate="firing", severity="ticket"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_dead_letters_kept', values: 0 0 1x20}
    alert_rule_test:
      - {alertname: RehearseDeadLetters, eval_time: 1m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseDeadLetters", alertstate="firing"}
        eval_time: 3m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseDeadLetters", alertstate="firing", severity="ticket"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_attempts_lost_total{queue="judge"}', values: 0+1x40}
      - {series: 'rehearse_attempts_lost_total{queue="simulation"}', values: 0 500x40}
    alert_rule_test:
      - {alertname: RehearseAttemptsLost, eval_time: 14m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseAttemptsLost", alertstate="firing"}
        eval_time: 18m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseAttemptsLost", alertstate="firing", severity="ticket", queue="judge"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_jobs_oldest_waiting_seconds{queue="gpu"}', values: 3600+60x40}
      - {series: 'rehearse_jobs_oldest_waiting_seconds{queue="judge"}', values: 0+60x40}
    alert_rule_test:
      - {alertname: RehearseJobsWaitLong, eval_time: 14m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseJobsWaitLong", alertstate="firing"}
        eval_time: 18m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseJobsWaitLong", alertstate="firing", severity="ticket", queue="gpu"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_model_calls_seconds_count{outcome="answered"}', values: 0+100x60}
      - {series: 'rehearse_model_calls_seconds_count{outcome="failed"}', values: 0+5x20 200+100x40}
    alert_rule_test:
      - {alertname: RehearseModelCallsFail, eval_time: 19m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseModelCallsFail", alertstate="firing"}
        eval_time: 40m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseModelCallsFail", alertstate="firing", severity="ticket"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'rehearse_schedules_overdue', values: 0 2x20}
    alert_rule_test:
      - {alertname: RehearseSchedulesOverdue, eval_time: 9m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseSchedulesOverdue", alertstate="firing"}
        eval_time: 12m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseSchedulesOverdue", alertstate="firing", severity="page"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'http_server_requests_seconds_count{job="rehearse",status="200"}', values: 0+100x60}
      - {series: 'http_server_requests_seconds_count{job="rehearse",status="500"}', values: 0+1x20 70+50x40}
    alert_rule_test:
      - {alertname: RehearseRequestsFail, eval_time: 19m}
    promql_expr_test:
      - expr: ALERTS{alertname="RehearseRequestsFail", alertstate="firing"}
        eval_time: 40m
        exp_samples:
          - {labels: 'ALERTS{alertname="RehearseRequestsFail", alertstate="firing", severity="page"}', value: 1}
