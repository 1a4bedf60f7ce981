# Debian, because ONNX Runtime has no build for Alpine's C library.
FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
# No dependency needs its install script, and onnxruntime-node's downloads CUDA files.
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run prepare \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf node_modules/onnxruntime-node/bin/*/darwin node_modules/onnxruntime-node/bin/*/win32 \
  && node -e "import('./dist/neural/runtime.node.js').then(({ loadRuntime }) => assert.equal(loadRuntime().name, 'native'))"

FROM node:22-bookworm-slim
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN ln -s /app/dist/cli/main.node.js /usr/local/bin/unlit \
  && install -d -o node -g node /data /backups
ENV NODE_ENV=production UNLIT_CACHE=/data/cache
USER node
# So every command finds the data folder, /data/unlit-data, with no flag.
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=2m \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8080/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["unlit"]
CMD ["serve", "--host", "0.0.0.0"]
