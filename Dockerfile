# Debian and not Alpine, because the library that locks the data folder has no build for musl.
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack && npm install --global --prefix /opt/inkwarden --ignore-scripts --no-audit ./inkwarden-*.tgz
# The same site as on a host, with the servers' names in compose.yaml and the log on standard output.
RUN sed -e 's/server 127.0.0.1:4747/server one:4747/' -e 's/server 127.0.0.1:4748/server two:4747/' \
      -e 's/listen 127.0.0.1:8080/listen 8080/' -e 's/inkwarden\.log/access.log/' deploy/nginx.conf > site.conf \
    && ! grep -E '^ *(server|listen) 127' site.conf

FROM nginxinc/nginx-unprivileged:1.28 AS proxy
COPY --from=build /source/site.conf /etc/nginx/conf.d/default.conf

FROM node:24-bookworm-slim AS server
COPY --from=build /opt/inkwarden /opt/inkwarden
# Without DATABASE_URL, the data folder is then /data/inkwarden.
ENV PATH=/opt/inkwarden/bin:$PATH XDG_DATA_HOME=/data NODE_ENV=production
RUN install -d -o node -g node /data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 4747
HEALTHCHECK --interval=10s --timeout=8s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4747/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["inkwarden"]
CMD ["serve", "--host", "0.0.0.0"]
