# From the repository's root: docker build -f deploy/Dockerfile -t hearts-server .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/hearts \
    && /opt/hearts/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data hearts \
    && install --directory --owner hearts --group hearts --mode 700 /data
COPY --from=build /opt/hearts /opt/hearts
# The bots are compiled at the first start, into /data/.cache.
ENV PATH=/opt/hearts/bin:$PATH HOME=/data HEARTS_DATA_DIR=/data HEARTS_HOST=0.0.0.0
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/ready', timeout=10)"]
ENTRYPOINT ["hearts"]
CMD ["serve"]
