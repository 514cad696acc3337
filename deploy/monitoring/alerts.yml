groups:
  - name: rehearse
    rules:
      - alert: RehearseServiceDown
        expr: up{job=~"rehearse.*"} == 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          runbook: Read its log for why it stopped, and start it again. Its runs go to other workers meanwhile.

      - alert: RehearseNotScraped
        expr: absent(up{job=~"rehearse.*"})
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Prometheus has no target of Rehearse, so no other alert can fire.
          runbook: Check that the services run, and that the name of their scrape job starts with "rehearse".

      - alert: RehearseDatabaseDown
        expr: min(rehearse_database_up) == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: A service gets no answer from PostgreSQL.
          runbook: Check PostgreSQL, its disk and its free connections. Do not restart the services, which wait and then carry on.

      - alert: RehearseOutage
        expr: sum by (of) (increase(rehearse_outages_total{of!="postgresql"}[2m])) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Calls to {{ $labels.of }} keep failing.
          runbook: The log of the calling service has the cause. Restore what it calls, and the work carries on by itself.

      - alert: RehearseOutboxStuck
        expr: max(rehearse_outbox_oldest_seconds) > 120
        for: 2m
        labels: {severity: page}
        annotations:
          summary: Messages are not leaving for Kafka.
          runbook: Check the brokers and the services' login to them. The messages are safe in PostgreSQL.

      - alert: RehearseNoWorkers
        expr: max by (queue) (rehearse_workers{queue!="sandbox"}) == 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The {{ $labels.queue }} queue has no worker.
          runbook: Start one. Until then its runs wait in Kafka, where the backlog does not count them.

      - alert: RehearseQueueStalled
        expr: |
          max by (queue) (rehearse_jobs_backlog) > 0
          unless sum by (queue) (increase(rehearse_jobs_seconds_count[15m])) > 0
          unless sum by (queue) (rehearse_jobs_running) > 0
        for: 15m
        labels: {severity: page}
        annotations:
          summary: The {{ $labels.queue }} queue has jobs, and nobody has worked on one for 15 minutes.
          runbook: Look for outages, and read the log of its workers. For gpu, check the vision server too.

      - alert: RehearseResultsNotStored
        expr: |
          sum(increase(rehearse_jobs_seconds_count{queue="judge"}[10m])) > 0
          unless sum(increase(rehearse_results_total[10m])) > 0
          unless sum(rehearse_jobs_backlog{queue="gpu"} > 0)
        for: 15m
        labels: {severity: page}
        annotations:
          summary: Runs are judged, but no result is stored.
          runbook: Check the results service, and the lag of its consumer group in Kafka.

      - alert: RehearseRunsLost
        expr: sum(increase(rehearse_runs_lost_total[15m])) > 0
        labels: {severity: page}
        annotations:
          summary: The platform gave up on runs, which so have no verdict.
          runbook: Search the logs for level ERROR. The run's result says which service gave up.

      - alert: RehearsePlatformFaults
        expr: sum(increase(rehearse_faults_total{fault="platform"}[1h])) > 10
        labels: {severity: ticket}
        annotations:
          summary: Runs end as errors of the platform.
          runbook: Each run's result has the cause, such as a sandbox that could not start or a client that went silent.

      - alert: RehearseDeadLetters
        expr: max(rehearse_dead_letters_kept) > 0
        labels: {severity: ticket}
        annotations:
          summary: Messages that could not be used are set aside.
          runbook: See why with "rehearse dead-letter list", mend the cause, and replay or drop each.

      - alert: RehearseAttemptsLost
        expr: sum by (queue) (increase(rehearse_attempts_lost_total[10m])) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Jobs of the {{ $labels.queue }} queue keep having to start again.
          runbook: Look for workers that are killed for memory or before they drain, and for "Attempt" in the logs.

      - alert: RehearseJobsWaitLong
        expr: max by (queue) (rehearse_jobs_oldest_waiting_seconds) > 3600
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: A job has waited for over an hour in the {{ $labels.queue }} queue.
          runbook: If the workers are full, add some. If not, a connection's limits or a vision server set the pace.

      - alert: RehearseModelCallsFail
        expr: |
          sum(rate(rehearse_model_calls_seconds_count{outcome=~"failed|timeout"}[10m]))
          / sum(rate(rehearse_model_calls_seconds_count[10m])) > 0.2
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Over a fifth of model calls get no answer, even after retries.
          runbook: The errors of the runs name the connection. Check its key and its provider's status.

      - alert: RehearseSchedulesOverdue
        expr: max(rehearse_schedules_overdue) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: Sets are due, and the scheduler does not start them.
          runbook: Read the scheduler's log, and check that REHEARSE_FIRE_SCHEDULES is not false.

      - alert: RehearseRequestsFail
        expr: |
          sum(rate(http_server_requests_seconds_count{job=~"rehearse.*", status=~"5.."}[5m]))
          / sum(rate(http_server_requests_seconds_count{job=~"rehearse.*"}[5m])) > 0.05
        for: 10m
        labels: {severity: page}
        annotations:
          summary: Over one request in twenty fails in the platform.
          runbook: Search the logs for "A request failed". Status 503 means an outage of something that a service needs.
