# From the repository's root: docker build --file deploy/Dockerfile --tag hookline .
FROM node:22-bookworm-slim AS build
WORKDIR /opt/hookline
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts && rm dist/build.tsbuildinfo

FROM node:22-bookworm-slim
# The repository and its worktrees may be mounted at any path. Its own user.name and user.email outrank these.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap ca-certificates curl git openssh-client socat tini \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory '*' \
    && git config --system user.name Hookline \
    && git config --system user.email hookline@localhost \
    && install --directory --owner=node /workspace
COPY --from=build /opt/hookline /opt/hookline

# The home is one that any user can write, so that the container can run as the workspace's owner.
ENV PATH=/opt/hookline/bin:$PATH HOME=/tmp
# A container's default seccomp profile refuses the user namespaces that the sandbox needs. See docs/operating.md.
ENV HOOKLINE_SANDBOX=off
USER 1000:1000
WORKDIR /workspace
EXPOSE 7433
# tini reaps what hooks leave behind.
ENTRYPOINT ["tini", "--", "hookline"]
