# For `promtool test rules`. rules.yml is taken from docs/operating.md.
rule_files: [rules.yml]
tests:
  - name: a job fails, and is mended
    interval: 1m
    input_series:
      - {series: 'cronx_job_last_status{name="backup"}', values: 0x4 3x4 0x4}
    alert_rule_test:
      - {eval_time: 4m, alertname: CronJobFailed}
      - {eval_time: 6m, alertname: CronJobFailed, exp_alerts: [{exp_labels: {name: backup}}]}
      - {eval_time: 12m, alertname: CronJobFailed}
  - name: a time is lost, and another is only taken by a second runner
    interval: 1m
    input_series:
      - {series: 'cronx_job_skips_total{name="a",reason="overlap"}', values: 0x4 1x90}
      - {series: 'cronx_job_skips_total{name="b",reason="taken"}', values: 0+1x90}
    alert_rule_test:
      - {eval_time: 4m, alertname: CronJobSkipped}
      - {eval_time: 6m, alertname: CronJobSkipped, exp_alerts: [{exp_labels: {name: a, reason: overlap}}]}
      - {eval_time: 80m, alertname: CronJobSkipped}
  - name: a pause is forgotten
    interval: 1m
    input_series:
      - {series: 'cronx_job_paused{name="backup"}', values: 1x1500}
    alert_rule_test:
      - {eval_time: 23h, alertname: CronJobStillPaused}
      - {eval_time: 25h, alertname: CronJobStillPaused, exp_alerts: [{exp_labels: {name: backup}}]}
  - name: the runner, its store or its crontab is in trouble
    interval: 1m
    input_series:
      - {series: 'up{job="cronx",instance="a"}', values: 1x4 0x10}
      - {series: 'cronx_store_up{instance="b"}', values: 1x4 0x10}
      - {series: 'cronx_last_reload_successful{instance="c"}', values: 1x4 0x10}
    alert_rule_test:
      - {eval_time: 7m, alertname: CronRunnerUnwell}
      - eval_time: 11m
        alertname: CronRunnerUnwell
        exp_alerts: [{exp_labels: {job: cronx, instance: a}}, {exp_labels: {instance: b}}, {exp_labels: {instance: c}}]
