# Build from the repository's root: docker build -f deploy/Dockerfile -t dealproof .

# The solvers are compiled for any processor of the architecture, so that the image starts compiled wherever it runs.
FROM python:3.11-slim-bookworm AS for-any
ENV NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/var/cache/dealproof
FROM for-any AS for-arm64
# NumPy needs these instructions anyway, and the solvers are about a quarter slower without them.
FROM for-any AS for-amd64
ENV NUMBA_CPU_FEATURES=+popcnt,+sse4.2

FROM for-${TARGETARCH:-any}

# With redis-server in it, the image is also the whole service on its own.
RUN apt-get update \
    && apt-get install -y --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home dealproof \
    && install -d -o dealproof -m 700 /data \
    && install -d -o dealproof /var/cache/dealproof

COPY pyproject.toml constraints.txt README.md /src/
COPY dealproof /src/dealproof
COPY service /src/service
COPY workers /src/workers
RUN pip install --no-cache-dir -c /src/constraints.txt /src && rm -rf /src

USER 10001
ENV DEALPROOF_HOST=0.0.0.0 DEALPROOF_DATA_DIR=/data
RUN python -c "from dealproof.games.solvers import warm_games; warm_games()"

VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:%s/healthz' % os.environ.get('DEALPROOF_PORT', 8000), timeout=3)"]
ENTRYPOINT ["dealproof"]
CMD ["serve"]
