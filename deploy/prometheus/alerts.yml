# Every selector names the scrape job, which the Helm chart replaces with that of its release.
groups:
  - name: sheaf-work
    rules:
      # A queue that a throttle or a limit holds for most of the time is left to SheafQueueHeld.
      - alert: SheafDeadlinesMissed
        expr: |
          sum by (job, queue) (rate(sheaf_jobs_late_total{job="sheaf"}[10m]))
            / sum by (job, queue) (rate(sheaf_job_wait_seconds_count{job="sheaf"}[10m])) > 0.05
          unless max by (job, queue) (sum by (job, instance, queue) (avg_over_time(sheaf_queue_held{job="sheaf", reason=~"throttle|rate|concurrency"}[10m]))) > 0.5
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the jobs in queue {{ $labels.queue }} start late."
          runbook_url: docs/operations.md#sheafdeadlinesmissed

      - alert: SheafJobsOverdue
        expr: |
          max by (job, queue) (sheaf_overdue_seconds{job="sheaf"}) > 300
          unless max by (job, queue) (sum by (job, instance, queue) (avg_over_time(sheaf_queue_held{job="sheaf", reason=~"throttle|rate|concurrency"}[10m]))) > 0.5
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "A job in queue {{ $labels.queue }} is {{ $value | humanizeDuration }} past its deadline."
          runbook_url: docs/operations.md#sheafjobsoverdue

      # Waiting for a limit is normal while deadlines are met. A long throttle never is.
      - alert: SheafQueueHeld
        expr: |
          max by (job, queue) (sum by (job, instance, queue) (avg_over_time(sheaf_queue_held{job="sheaf", reason="throttle"}[10m]))) > 0.5
          or (
            max by (job, queue) (sum by (job, instance, queue) (avg_over_time(sheaf_queue_held{job="sheaf", reason=~"throttle|rate|concurrency"}[10m]))) > 0.5
              and max by (job, queue) (max_over_time(sheaf_overdue_seconds{job="sheaf"}[10m])) > 0
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Queue {{ $labels.queue }} stays throttled, or a limit makes its jobs late."
          runbook_url: docs/operations.md#sheafqueueheld

      # The slots needed leave out the jobs that a throttle or a limit holds.
      - alert: SheafNoWorkers
        expr: |
          max by (job, queue) (sheaf_slots_needed{job="sheaf"}) > 0
            and max by (job, queue) (sheaf_queue_workers{job="sheaf"}) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Queue {{ $labels.queue }} has work, and no worker takes it."
          runbook_url: docs/operations.md#sheafnoworkers

      - alert: SheafNoProgress
        expr: |
          (
            sum by (job, queue) (sheaf_jobs{job="sheaf", status="ready"}) > 0
              and max by (job, queue) (sheaf_queue_workers{job="sheaf"}) > 0
              and max by (job, queue) (sheaf_queue_paused{job="sheaf"}) == 0
          )
          unless sum by (job, queue) (rate(sheaf_results_total{job="sheaf"}[5m])) > 0
          unless max by (job, queue) (sum by (job, instance, queue) (avg_over_time(sheaf_queue_held{job="sheaf", reason=~"throttle|rate"}[10m]))) > 0.5
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: "Queue {{ $labels.queue }} has ready jobs and workers, and no run ends."
          runbook_url: docs/operations.md#sheafnoprogress

      - alert: SheafJobsDying
        expr: |
          sum by (job, queue) (rate(sheaf_results_total{job="sheaf", outcome="dead"}[15m]))
            / sum by (job, queue) (rate(sheaf_results_total{job="sheaf", outcome=~"completed|dead"}[15m]))
            > 0.01
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the jobs in queue {{ $labels.queue }} end dead."
          runbook_url: docs/operations.md#sheafjobsdying

      - alert: SheafJobsStalling
        expr: sum by (job, queue) (rate(sheaf_results_total{job="sheaf", outcome="stalled"}[10m])) > 0
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: "Workers of queue {{ $labels.queue }} keep vanishing in the middle of jobs."
          runbook_url: docs/operations.md#sheafjobsstalling

      - alert: SheafEnqueuesRefused
        expr: sum by (job) (rate(sheaf_enqueues_total{job="sheaf", outcome="rejected"}[15m])) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: The service has refused enqueues, and their producers may not know.
          runbook_url: docs/operations.md#sheafenqueuesrefused

  - name: sheaf-sources
    rules:
      - alert: SheafSourceFailing
        expr: max by (job, source) (sheaf_source_failing{job="sheaf"}) == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Source {{ $labels.source }} is stopped by a fault."
          runbook_url: docs/operations.md#sheafsourcefailing

      # A backfill is far behind too, but gains.
      - alert: SheafSourceBehind
        expr: |
          (
            max by (job, source) (sheaf_source_lag{job="sheaf"})
              > 300 * sum by (job, source) (rate(sheaf_source_records_total{job="sheaf"}[5m]))
            and max by (job, source) (delta(sheaf_source_lag{job="sheaf"}[10m])) >= 0
          )
          unless max by (job, source) (sheaf_source_paused{job="sheaf"} + sheaf_source_failing{job="sheaf"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Source {{ $labels.source }} is {{ $value | humanize }} records behind, and does not catch up."
          runbook_url: docs/operations.md#sheafsourcebehind

      - alert: SheafSourceRecordsRejected
        expr: sum by (job, source) (rate(sheaf_source_records_total{job="sheaf", outcome="rejected"}[15m])) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Source {{ $labels.source }} has rejected records."
          runbook_url: docs/operations.md#sheafsourcerecordsrejected

      # A loss is often found as an instance starts, before its first scrape, where increase() sees none.
      - alert: SheafSourceRecordsMissed
        expr: |
          sum by (job, source) (
            sheaf_source_missed_total{job="sheaf"} > 0
              unless sheaf_source_missed_total{job="sheaf"} == sheaf_source_missed_total{job="sheaf"} offset 1h
          )
        labels:
          severity: critical
        annotations:
          summary: "Kafka deleted records before source {{ $labels.source }} had read them."
          runbook_url: docs/operations.md#sheafsourcerecordsmissed

  - name: sheaf-service
    rules:
      - alert: SheafDown
        expr: absent(sheaf_ready{job="sheaf"} == 1)
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: No instance of Sheaf is able to work.
          runbook_url: docs/operations.md#sheafdown

      - alert: SheafTasksMissing
        expr: |
          sum by (job) (sheaf_shards_active{job="sheaf"}) < max by (job) (sheaf_shards_configured{job="sheaf"})
            or sum by (job) (sheaf_dispatcher_active{job="sheaf"}) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A shard or the dispatcher runs on no instance that Prometheus can see.
          runbook_url: docs/operations.md#sheaftasksmissing

      - alert: SheafInstanceNotReady
        expr: up{job="sheaf"} == 0 or sheaf_ready{job="sheaf"} == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Instance {{ $labels.instance }} is down or not ready."
          runbook_url: docs/operations.md#sheafinstancenotready

      # In seconds of work at the present rate, so that one threshold suits any load.
      - alert: SheafIntakeLag
        expr: |
          sum by (job) (sheaf_intake_lag{job="sheaf"})
            > 30 * sum by (job) (rate(sheaf_enqueues_total{job="sheaf"}[5m]))
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanize }} enqueue records wait to be folded."
          runbook_url: docs/operations.md#sheafintakelag

      # A failover makes some ticks late, and is quiet.
      - alert: SheafTicksLate
        expr: sum by (job) (rate(sheaf_cron_ticks_total{job="sheaf", outcome="late"}[15m])) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Schedules keep ticking late, so frequent ones may be skipping runs.
          runbook_url: docs/operations.md#sheaftickslate

      - alert: SheafRecordsSetAside
        expr: sum by (job) (sheaf_set_aside_records{job="sheaf"}) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Records that the shards could not apply wait for a replay: {{ $value }}."
          runbook_url: docs/operations.md#sheafrecordssetaside

      - alert: SheafStageFailing
        expr: sum by (job, stage) (increase(sheaf_stage_failures_total{job="sheaf"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "A {{ $labels.stage }} has failed on a record, and gone on."
          runbook_url: docs/operations.md#sheafstagefailing

      - alert: SheafTrimFailing
        expr: sum by (job) (rate(sheaf_trim_failures_total{job="sheaf"}[5m])) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Sheaf cannot delete the input that it has read, so its topics keep growing.
          runbook_url: docs/operations.md#sheaftrimfailing

      - alert: SheafStateDiskFilling
        expr: disk_free_bytes{job="sheaf"} / disk_total_bytes{job="sheaf"} < 0.2
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The state volume of {{ $labels.instance }} has {{ $value | humanizePercentage }} free."
          runbook_url: docs/operations.md#sheafstatediskfilling
