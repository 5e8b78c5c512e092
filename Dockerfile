FROM python:3.12-slim-bookworm

WORKDIR /src
COPY pyproject.toml constraints.txt LICENSE ./
COPY engine engine
COPY service service
COPY workers workers
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --uid 10001 --create-home unchart \
    && install -d -m 700 -o unchart /data

USER 10001
RUN python -c "from unchart import extraction, similar; extraction.warm_up(); similar.warm_up()"
WORKDIR /data
ENV UNCHART_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["unchart", "health", "gateway"]
ENTRYPOINT ["unchart"]
CMD ["serve", "--host", "0.0.0.0"]
