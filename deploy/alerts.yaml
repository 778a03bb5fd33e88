# Prometheus alert rules, for a scrape job called dealproof. docs/operations.md says what to do about each.
groups:
  - name: dealproof
    rules:
      - alert: DealproofDown
        expr: up{job="dealproof"} == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "The API is not answering."}
      - alert: DealproofFailingRequests
        # A route's series begins with its first 500, so it never rises from 0. Hence the second clause, for a series
        # that is new, and the third, for one that has come back with its old count after a restart.
        expr: |
          count(
            increase(dealproof_requests_total{status="500"}[10m]) > 0
            or (dealproof_requests_total{status="500"} unless last_over_time(dealproof_requests_total[5m] offset 10m))
            or (dealproof_requests_total{status="500"} and on (instance) resets(dealproof_requests_total[10m]) > 0)
          )
        labels: {severity: page}
        annotations: {summary: "Requests fail with 500. The log may show a solution that the rules refused."}
      - alert: DealproofRedisAway
        expr: dealproof_redis_up == 0
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Redis cannot be used; /readyz says why. Deals are proved on the spot, and batches wait."}
      - alert: DealproofRedisNearlyFull
        expr: dealproof_redis_memory_bytes / (dealproof_redis_memory_limit_bytes > 0) > 0.9
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "Redis is at nine tenths of its memory limit."}
      - alert: DealproofNoWorkers
        expr: dealproof_workers == 0
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "No worker is running."}
      - alert: DealproofDailiesRunningOut
        expr: dealproof_dailies_ready < 7
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: "Fewer than seven {{ $labels.game }} dailies are prepared."}
      - alert: DealproofDamagedRecords
        expr: increase(dealproof_damaged_records_total[1h]) > 0
        labels: {severity: ticket}
        annotations: {summary: "Damaged records were met and proved again. Run dealproof audit."}
      - alert: DealproofSolversSaturated
        expr: sum(rate(dealproof_requests_total{route=~".*/(solve|prove)", status="503"}[10m])) > 0.5
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "Hints or proofs of layouts are being refused. Raise DEALPROOF_SOLVERS."}
