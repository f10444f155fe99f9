# promtool test rules deploy/prometheus/alerts_test.yml
rule_files:
  - alerts.yml

tests:
  - name: late jobs count as a share of the whole queue, over all instances
    interval: 1m
    input_series:
      - {series: 'sheaf_jobs_late_total{job="sheaf", instance="a", queue="push"}', values: 0+20x30}
      - {series: 'sheaf_job_wait_seconds_count{job="sheaf", instance="a", queue="push"}', values: 0+100x30}
      - {series: 'sheaf_job_wait_seconds_count{job="sheaf", instance="b", queue="push"}', values: 0+100x30}
      - {series: 'sheaf_jobs_late_total{job="sheaf", instance="a", queue="mail"}', values: 0+1x30}
      - {series: 'sheaf_job_wait_seconds_count{job="sheaf", instance="a", queue="mail"}', values: 0+100x30}
    alert_rule_test:
      - {alertname: SheafDeadlinesMissed, eval_time: 10m, exp_alerts: []}
      - alertname: SheafDeadlinesMissed
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, queue: push}
            exp_annotations:
              summary: 10% of the jobs in queue push start late.
              runbook_url: docs/operations.md#sheafdeadlinesmissed

  - name: overdue is the worst job, not a sum over instances
    interval: 1m
    input_series:
      - {series: 'sheaf_overdue_seconds{job="sheaf", instance="a", queue="push"}', values: 0+60x20}
      - {series: 'sheaf_overdue_seconds{job="sheaf", instance="a", queue="mail"}', values: 200x20}
      - {series: 'sheaf_overdue_seconds{job="sheaf", instance="b", queue="mail"}', values: 200x20}
    alert_rule_test:
      - {alertname: SheafJobsOverdue, eval_time: 8m, exp_alerts: []}
      - alertname: SheafJobsOverdue
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf, queue: push}
            exp_annotations:
              summary: A job in queue push is 12m 0s past its deadline.
              runbook_url: docs/operations.md#sheafjobsoverdue

  - name: only a queue with work misses its workers, and a scaler gets time to start them
    interval: 1m
    input_series:
      - {series: 'sheaf_slots_needed{job="sheaf", queue="push"}', values: 3x10}
      - {series: 'sheaf_queue_workers{job="sheaf", queue="push"}', values: 0x10}
      - {series: 'sheaf_slots_needed{job="sheaf", queue="idle"}', values: 0x10}
      - {series: 'sheaf_queue_workers{job="sheaf", queue="idle"}', values: 0x10}
      - {series: 'sheaf_slots_needed{job="sheaf", queue="scaled"}', values: 3x10}
      - {series: 'sheaf_queue_workers{job="sheaf", queue="scaled"}', values: 0x2 1x7}
    alert_rule_test:
      - {alertname: SheafNoWorkers, eval_time: 2m, exp_alerts: []}
      - alertname: SheafNoWorkers
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf, queue: push}
            exp_annotations:
              summary: Queue push has work, and no worker takes it.
              runbook_url: docs/operations.md#sheafnoworkers

  - name: no progress is seen even with no result ever, but not in a paused queue
    interval: 1m
    input_series:
      - {series: 'sheaf_jobs{job="sheaf", queue="stuck", status="ready"}', values: 9x30}
      - {series: 'sheaf_queue_workers{job="sheaf", queue="stuck"}', values: 2x30}
      - {series: 'sheaf_queue_paused{job="sheaf", queue="stuck"}', values: 0x30}
      - {series: 'sheaf_results_total{job="sheaf", queue="stuck", outcome="completed"}', values: 7x30}
      - {series: 'sheaf_jobs{job="sheaf", queue="new", status="ready"}', values: 9x30}
      - {series: 'sheaf_queue_workers{job="sheaf", queue="new"}', values: 2x30}
      - {series: 'sheaf_queue_paused{job="sheaf", queue="new"}', values: 0x30}
      - {series: 'sheaf_jobs{job="sheaf", queue="paused", status="ready"}', values: 9x30}
      - {series: 'sheaf_queue_workers{job="sheaf", queue="paused"}', values: 2x30}
      - {series: 'sheaf_queue_paused{job="sheaf", queue="paused"}', values: 1x30}
      - {series: 'sheaf_results_total{job="sheaf", queue="paused", outcome="completed"}', values: 7x30}
      - {series: 'sheaf_jobs{job="sheaf", queue="busy", status="ready"}', values: 9x30}
      - {series: 'sheaf_queue_workers{job="sheaf", queue="busy"}', values: 2x30}
      - {series: 'sheaf_queue_paused{job="sheaf", queue="busy"}', values: 0x30}
      - {series: 'sheaf_results_total{job="sheaf", queue="busy", outcome="completed"}', values: 0+1x30}
    alert_rule_test:
      - {alertname: SheafNoProgress, eval_time: 10m, exp_alerts: []}
      - alertname: SheafNoProgress
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf, queue: stuck}
            exp_annotations:
              summary: Queue stuck has ready jobs and workers, and no run ends.
              runbook_url: docs/operations.md#sheafnoprogress
          - exp_labels: {severity: critical, job: sheaf, queue: new}
            exp_annotations:
              summary: Queue new has ready jobs and workers, and no run ends.
              runbook_url: docs/operations.md#sheafnoprogress

  - name: lateness that limits cause is not put down to workers, even if two of them alternate
    interval: 1m
    input_series:
      - {series: 'sheaf_overdue_seconds{job="sheaf", instance="a", queue="limited"}', values: 600x30}
      - {series: 'sheaf_jobs_late_total{job="sheaf", instance="a", queue="limited"}', values: 0+10x30}
      - {series: 'sheaf_job_wait_seconds_count{job="sheaf", instance="a", queue="limited"}', values: 0+10x30}
      - {series: 'sheaf_overdue_seconds{job="sheaf", instance="a", queue="short"}', values: 600x30}
      - {series: 'sheaf_jobs_late_total{job="sheaf", instance="a", queue="short"}', values: 0+10x30}
      - {series: 'sheaf_job_wait_seconds_count{job="sheaf", instance="a", queue="short"}', values: 0+10x30}
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="limited", reason="rate"}', values: 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0}
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="limited", reason="concurrency"}', values: 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1}
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="short", reason="rate"}', values: 1 0x30}
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="short", reason="order_key"}', values: 0x30}
    alert_rule_test:
      - alertname: SheafJobsOverdue
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf, queue: short}
            exp_annotations:
              summary: A job in queue short is 10m 0s past its deadline.
              runbook_url: docs/operations.md#sheafjobsoverdue
      - alertname: SheafDeadlinesMissed
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, queue: short}
            exp_annotations:
              summary: 100% of the jobs in queue short start late.
              runbook_url: docs/operations.md#sheafdeadlinesmissed
      - alertname: SheafQueueHeld
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, queue: limited}
            exp_annotations:
              summary: Queue limited stays throttled, or a limit makes its jobs late.
              runbook_url: docs/operations.md#sheafqueueheld

  - name: a long throttle is reported, but not a short one, nor a rate that meets its deadlines
    interval: 1m
    input_series:
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="throttled", reason="throttle"}', values: 1x30}
      - {series: 'sheaf_queue_held{job="sheaf", instance="b", queue="throttled", reason="throttle"}', values: 0x30}
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="brief", reason="throttle"}', values: 1x3 0x27}
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="paced", reason="rate"}', values: 1x30}
      - {series: 'sheaf_overdue_seconds{job="sheaf", instance="a", queue="paced"}', values: 0x30}
    alert_rule_test:
      - {alertname: SheafQueueHeld, eval_time: 10m, exp_alerts: []}
      - alertname: SheafQueueHeld
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, queue: throttled}
            exp_annotations:
              summary: Queue throttled stays throttled, or a limit makes its jobs late.
              runbook_url: docs/operations.md#sheafqueueheld

  - name: a throttle explains why no run ends, and handlers that hang at a concurrency limit do not
    interval: 1m
    input_series:
      - {series: 'sheaf_jobs{job="sheaf", instance="a", queue="throttled", status="ready"}', values: 9x30}
      - {series: 'sheaf_queue_workers{job="sheaf", instance="a", queue="throttled"}', values: 2x30}
      - {series: 'sheaf_queue_paused{job="sheaf", instance="a", queue="throttled"}', values: 0x30}
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="throttled", reason="throttle"}', values: 1x30}
      - {series: 'sheaf_jobs{job="sheaf", instance="a", queue="hung", status="ready"}', values: 9x30}
      - {series: 'sheaf_queue_workers{job="sheaf", instance="a", queue="hung"}', values: 2x30}
      - {series: 'sheaf_queue_paused{job="sheaf", instance="a", queue="hung"}', values: 0x30}
      - {series: 'sheaf_queue_held{job="sheaf", instance="a", queue="hung", reason="concurrency"}', values: 1x30}
    alert_rule_test:
      - alertname: SheafNoProgress
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf, queue: hung}
            exp_annotations:
              summary: Queue hung has ready jobs and workers, and no run ends.
              runbook_url: docs/operations.md#sheafnoprogress

  - name: retries do not thin out the share of dead jobs
    interval: 1m
    input_series:
      - {series: 'sheaf_results_total{job="sheaf", queue="push", outcome="dead"}', values: 0+5x30}
      - {series: 'sheaf_results_total{job="sheaf", queue="push", outcome="completed"}', values: 0+95x30}
      - {series: 'sheaf_results_total{job="sheaf", queue="push", outcome="retried"}', values: 0+9000x30}
      - {series: 'sheaf_results_total{job="sheaf", queue="mail", outcome="dead"}', values: 0+1x30}
      - {series: 'sheaf_results_total{job="sheaf", queue="mail", outcome="completed"}', values: 0+1000x30}
    alert_rule_test:
      - {alertname: SheafJobsDying, eval_time: 3m, exp_alerts: []}
      - alertname: SheafJobsDying
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, queue: push}
            exp_annotations:
              summary: 5% of the jobs in queue push end dead.
              runbook_url: docs/operations.md#sheafjobsdying

  - name: one lost worker is no alert, and repeated stalls are
    interval: 1m
    input_series:
      - {series: 'sheaf_results_total{job="sheaf", queue="push", outcome="stalled"}', values: 0+1x30}
      - {series: 'sheaf_results_total{job="sheaf", queue="mail", outcome="stalled"}', values: 0 8x29}
    alert_rule_test:
      - {alertname: SheafJobsStalling, eval_time: 5m, exp_alerts: []}
      - alertname: SheafJobsStalling
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, queue: push}
            exp_annotations:
              summary: Workers of queue push keep vanishing in the middle of jobs.
              runbook_url: docs/operations.md#sheafjobsstalling

  - name: a single refusal is reported, for a while
    interval: 1m
    input_series:
      - {series: 'sheaf_enqueues_total{job="sheaf", outcome="rejected"}', values: 0x4 1x30}
      - {series: 'sheaf_enqueues_total{job="sheaf", queue="push", outcome="folded"}', values: 0+1000x35}
    alert_rule_test:
      - {alertname: SheafEnqueuesRefused, eval_time: 4m, exp_alerts: []}
      - alertname: SheafEnqueuesRefused
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf}
            exp_annotations:
              summary: The service has refused enqueues, and their producers may not know.
              runbook_url: docs/operations.md#sheafenqueuesrefused
      - {alertname: SheafEnqueuesRefused, eval_time: 25m, exp_alerts: []}

  - name: one instance down is a warning, and the last one is an outage
    interval: 1m
    input_series:
      - {series: 'up{job="sheaf", instance="a"}', values: 0x30}
      - {series: 'up{job="sheaf", instance="b"}', values: 1x30}
      - {series: 'sheaf_ready{job="sheaf", instance="b"}', values: 1x14 0x15}
    alert_rule_test:
      - {alertname: SheafDown, eval_time: 14m, exp_alerts: []}
      - {alertname: SheafInstanceNotReady, eval_time: 5m, exp_alerts: []}
      - alertname: SheafInstanceNotReady
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, instance: a}
            exp_annotations:
              summary: Instance a is down or not ready.
              runbook_url: docs/operations.md#sheafinstancenotready
      - alertname: SheafDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No instance of Sheaf is able to work.
              runbook_url: docs/operations.md#sheafdown
      - alertname: SheafInstanceNotReady
        eval_time: 28m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, instance: a}
            exp_annotations:
              summary: Instance a is down or not ready.
              runbook_url: docs/operations.md#sheafinstancenotready
          - exp_labels: {severity: warning, job: sheaf, instance: b}
            exp_annotations:
              summary: Instance b is down or not ready.
              runbook_url: docs/operations.md#sheafinstancenotready

  - name: a failover is quiet, and a shard or dispatcher that stays away is not
    interval: 1m
    input_series:
      - {series: 'sheaf_shards_configured{job="sheaf", instance="a"}', values: 8x40}
      - {series: 'sheaf_shards_configured{job="sheaf", instance="b"}', values: 8x40}
      - {series: 'sheaf_shards_active{job="sheaf", instance="a"}', values: 4 0 0 4x6 3x9 4x20}
      - {series: 'sheaf_shards_active{job="sheaf", instance="b"}', values: 4x40}
      - {series: 'sheaf_dispatcher_active{job="sheaf", instance="a"}', values: 1x29 0x10}
    alert_rule_test:
      - {alertname: SheafTasksMissing, eval_time: 2m, exp_alerts: []}
      - {alertname: SheafTasksMissing, eval_time: 8m, exp_alerts: []}
      - alertname: SheafTasksMissing
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf}
            exp_annotations:
              summary: A shard or the dispatcher runs on no instance that Prometheus can see.
              runbook_url: docs/operations.md#sheaftasksmissing
      - {alertname: SheafTasksMissing, eval_time: 28m, exp_alerts: []}
      - alertname: SheafTasksMissing
        eval_time: 38m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf}
            exp_annotations:
              summary: A shard or the dispatcher runs on no instance that Prometheus can see.
              runbook_url: docs/operations.md#sheaftasksmissing

  - name: the same lag is fine at a high rate, and not when nothing is folded
    interval: 1m
    input_series:
      - {series: 'sheaf_intake_lag{job="sheaf", instance="a"}', values: 5000x30}
      - {series: 'sheaf_enqueues_total{job="sheaf", instance="a", queue="push", outcome="folded"}', values: 0+60000x10 600000x19}
    alert_rule_test:
      - {alertname: SheafIntakeLag, eval_time: 10m, exp_alerts: []}
      - alertname: SheafIntakeLag
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf}
            exp_annotations:
              summary: 5k enqueue records wait to be folded.
              runbook_url: docs/operations.md#sheafintakelag

  - name: an idle service has no lag to report
    interval: 1m
    input_series:
      - {series: 'sheaf_intake_lag{job="sheaf", instance="a"}', values: 0x10}
      - {series: 'sheaf_enqueues_total{job="sheaf", instance="a", outcome="rejected"}', values: 0x10}
    alert_rule_test:
      - {alertname: SheafIntakeLag, eval_time: 10m, exp_alerts: []}

  - name: the late ticks of one failover are quiet, and ticks that stay late are not
    interval: 1m
    input_series:
      - {series: 'sheaf_cron_ticks_total{job="sheaf", instance="a", outcome="late"}', values: 0x2 50x37 50+1x40}
      - {series: 'sheaf_cron_ticks_total{job="sheaf", instance="a", outcome="on_time"}', values: 0+10x80}
    alert_rule_test:
      - {alertname: SheafTicksLate, eval_time: 15m, exp_alerts: []}
      - {alertname: SheafTicksLate, eval_time: 38m, exp_alerts: []}
      - alertname: SheafTicksLate
        eval_time: 78m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf}
            exp_annotations:
              summary: Schedules keep ticking late, so frequent ones may be skipping runs.
              runbook_url: docs/operations.md#sheaftickslate

  - name: records that are set aside are reported until they are gone
    interval: 1m
    input_series:
      - {series: 'sheaf_set_aside_records{job="sheaf", instance="a"}', values: 2x5 0x5}
      - {series: 'sheaf_set_aside_records{job="sheaf", instance="b"}', values: 0x11}
    alert_rule_test:
      - alertname: SheafRecordsSetAside
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf}
            exp_annotations:
              summary: "Records that the shards could not apply wait for a replay: 2."
              runbook_url: docs/operations.md#sheafrecordssetaside
      - {alertname: SheafRecordsSetAside, eval_time: 8m, exp_alerts: []}

  - name: one failure of a stage is reported for a while
    interval: 1m
    input_series:
      - {series: 'sheaf_stage_failures_total{job="sheaf", instance="a", stage="router"}', values: 0x3 1x30}
      - {series: 'sheaf_stage_failures_total{job="sheaf", instance="a", stage="shard"}', values: 0x34}
    alert_rule_test:
      - alertname: SheafStageFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, stage: router}
            exp_annotations:
              summary: A router has failed on a record, and gone on.
              runbook_url: docs/operations.md#sheafstagefailing
      - {alertname: SheafStageFailing, eval_time: 30m, exp_alerts: []}

  - name: trims that keep failing are reported
    interval: 1m
    input_series:
      - {series: 'sheaf_trim_failures_total{job="sheaf", instance="a"}', values: 0+1x40}
      - {series: 'sheaf_trim_failures_total{job="sheaf", instance="b"}', values: 0x40}
    alert_rule_test:
      - alertname: SheafTrimFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf}
            exp_annotations:
              summary: Sheaf cannot delete the input that it has read, so its topics keep growing.
              runbook_url: docs/operations.md#sheaftrimfailing

  - name: trims that failed during a short outage are not
    interval: 1m
    input_series:
      - {series: 'sheaf_trim_failures_total{job="sheaf", instance="a"}', values: 0+1x10 10x30}
    alert_rule_test:
      - {alertname: SheafTrimFailing, eval_time: 35m, exp_alerts: []}

  - name: a state volume that is nearly full is named
    interval: 1m
    input_series:
      - {series: 'disk_free_bytes{job="sheaf", instance="a"}', values: 10x15}
      - {series: 'disk_total_bytes{job="sheaf", instance="a"}', values: 100x15}
      - {series: 'disk_free_bytes{job="sheaf", instance="b"}', values: 50x15}
      - {series: 'disk_total_bytes{job="sheaf", instance="b"}', values: 100x15}
    alert_rule_test:
      - {alertname: SheafStateDiskFilling, eval_time: 5m, exp_alerts: []}
      - alertname: SheafStateDiskFilling
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, instance: a}
            exp_annotations:
              summary: The state volume of a has 10% free.
              runbook_url: docs/operations.md#sheafstatediskfilling

  - name: a source that stays stopped is named, and one that recovers is not
    interval: 1m
    input_series:
      - {series: 'sheaf_source_failing{job="sheaf", instance="a", source="orders"}', values: 1x10}
      - {series: 'sheaf_source_failing{job="sheaf", instance="a", source="clicks"}', values: 1x2 0x8}
    alert_rule_test:
      - alertname: SheafSourceFailing
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf, source: orders}
            exp_annotations:
              summary: Source orders is stopped by a fault.
              runbook_url: docs/operations.md#sheafsourcefailing

  - name: a source that loses ground is behind, unlike a backfill, a busy one or a paused one
    interval: 1m
    input_series:
      - {series: 'sheaf_source_lag{job="sheaf", instance="a", source="slow"}', values: 10000+100x30}
      - {series: 'sheaf_source_records_total{job="sheaf", instance="a", source="slow", outcome="enqueued"}', values: 0+600x30}
      - {series: 'sheaf_source_paused{job="sheaf", instance="a", source="slow"}', values: 0x30}
      - {series: 'sheaf_source_failing{job="sheaf", instance="a", source="slow"}', values: 0x30}
      - {series: 'sheaf_source_lag{job="sheaf", instance="a", source="backfill"}', values: 900000-600x30}
      - {series: 'sheaf_source_records_total{job="sheaf", instance="a", source="backfill", outcome="enqueued"}', values: 0+600x30}
      - {series: 'sheaf_source_paused{job="sheaf", instance="a", source="backfill"}', values: 0x30}
      - {series: 'sheaf_source_failing{job="sheaf", instance="a", source="backfill"}', values: 0x30}
      - {series: 'sheaf_source_lag{job="sheaf", instance="a", source="busy"}', values: 500x30}
      - {series: 'sheaf_source_records_total{job="sheaf", instance="a", source="busy", outcome="enqueued"}', values: 0+600x30}
      - {series: 'sheaf_source_paused{job="sheaf", instance="a", source="busy"}', values: 0x30}
      - {series: 'sheaf_source_failing{job="sheaf", instance="a", source="busy"}', values: 0x30}
      - {series: 'sheaf_source_lag{job="sheaf", instance="a", source="paused"}', values: 10000+100x30}
      - {series: 'sheaf_source_records_total{job="sheaf", instance="a", source="paused", outcome="enqueued"}', values: 0x30}
      - {series: 'sheaf_source_paused{job="sheaf", instance="a", source="paused"}', values: 1x30}
      - {series: 'sheaf_source_failing{job="sheaf", instance="a", source="paused"}', values: 0x30}
    alert_rule_test:
      - alertname: SheafSourceBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, source: slow}
            exp_annotations:
              summary: Source slow is 12k records behind, and does not catch up.
              runbook_url: docs/operations.md#sheafsourcebehind

  - name: rejected records name their source
    interval: 1m
    input_series:
      - {series: 'sheaf_source_records_total{job="sheaf", instance="a", source="orders", outcome="rejected"}', values: 0x3 1x30}
      - {series: 'sheaf_source_records_total{job="sheaf", instance="a", source="clicks", outcome="skipped"}', values: 0+9x33}
    alert_rule_test:
      - alertname: SheafSourceRecordsRejected
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: sheaf, source: orders}
            exp_annotations:
              summary: Source orders has rejected records.
              runbook_url: docs/operations.md#sheafsourcerecordsrejected
      - {alertname: SheafSourceRecordsRejected, eval_time: 30m, exp_alerts: []}

  - name: missed records are reported for an hour, also if the first scrape has them
    interval: 1m
    input_series:
      - {series: 'sheaf_source_missed_total{job="sheaf", instance="a", source="orders"}', values: 0x69 5x80}
      - {series: 'sheaf_source_missed_total{job="sheaf", instance="a", source="restarted"}', values: _x70 5x80}
      - {series: 'sheaf_source_missed_total{job="sheaf", instance="a", source="clicks"}', values: 0x150}
    alert_rule_test:
      - alertname: SheafSourceRecordsMissed
        eval_time: 75m
        exp_alerts:
          - exp_labels: {severity: critical, job: sheaf, source: orders}
            exp_annotations:
              summary: Kafka deleted records before source orders had read them.
              runbook_url: docs/operations.md#sheafsourcerecordsmissed
          - exp_labels: {severity: critical, job: sheaf, source: restarted}
            exp_annotations:
              summary: Kafka deleted records before source restarted had read them.
              runbook_url: docs/operations.md#sheafsourcerecordsmissed
      - {alertname: SheafSourceRecordsMissed, eval_time: 140m, exp_alerts: []}
