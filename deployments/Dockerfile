# From the root of the checkout: docker build -f deployments/Dockerfile -t repojudge .
FROM python:3.12.7-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 repojudge \
    && install --directory --owner repojudge --mode 700 /data

RUN --mount=type=bind,target=/source pip install --no-cache-dir '/source[dask]'

USER repojudge
WORKDIR /home/repojudge
ENV REPOJUDGE_HOME=/data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["tini", "--"]
CMD ["repojudge", "serve", "--host", "0.0.0.0", "--port", "8000"]
