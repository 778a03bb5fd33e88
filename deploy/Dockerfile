# Build from the repository's root: docker build -f deploy/Dockerfile -t dealproof .
FROM python:3.11-slim-bookworm

# With redis-server in it, the image is also the whole service on its own.
RUN apt-get update \
    && apt-get install -y --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home dealproof \
    && install -d -o dealproof -m 700 /data

COPY pyproject.toml constraints.txt README.md /src/
COPY service /src/service
COPY workers /src/workers
RUN pip install --no-cache-dir -c /src/constraints.txt /src && rm -rf /src

USER 10001
ENV DEALPROOF_HOST=0.0.0.0 DEALPROOF_DATA_DIR=/data
# Compile the solvers now. On another kind of processor they are compiled again at the first start.
RUN python -c "from service.games.catalogue import warm_games; warm_games()"

VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:%s/healthz' % os.environ.get('DEALPROOF_PORT', 8000), timeout=3)"]
ENTRYPOINT ["dealproof"]
CMD ["serve"]
