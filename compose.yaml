# `docker compose up` serves rbi at http://localhost:8750. See docs/operate/install.md.
name: rbi

x-confined: &confined
  image: rbi
  pull_policy: never
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
    - seccomp=packaging/container/seccomp.json
    # The default AppArmor profile, where there is one, forbids the mounts that make the sandbox.
    - apparmor=unconfined
  # Longer than the 10 s that rbi gives the work under way.
  stop_grace_period: 20s

services:
  rbi:
    <<: *confined
    build:
      context: .
      dockerfile: packaging/container/Containerfile
    ports: ["127.0.0.1:8750:8750"]
    volumes: ["data:/data"]
    networks: [default, queue]
    environment:
      RBI_QUEUE: ${RBI_QUEUE_PASSWORD:+redis://redis:6379}
      RBI_QUEUE_PASSWORD: ${RBI_QUEUE_PASSWORD:-}

  redis:
    <<: *confined
    profiles: [fleet]
    networks: [queue]
    environment:
      RBI_QUEUE_PASSWORD: ${RBI_QUEUE_PASSWORD:-}
    # On standard input, so that the password is in no list of processes.
    entrypoint: [sh, -ec]
    command:
      - |
        test -n "$$RBI_QUEUE_PASSWORD" || { echo "Set RBI_QUEUE_PASSWORD in .env." >&2; exit 2; }
        exec redis-server - --save "" <<END
        requirepass "$$RBI_QUEUE_PASSWORD"
        END

  worker:
    <<: *confined
    profiles: [fleet]
    networks: [queue]
    depends_on: [redis]
    command: [worker]
    environment:
      RBI_QUEUE: redis://redis:6379
      RBI_QUEUE_PASSWORD: ${RBI_QUEUE_PASSWORD:-}

volumes:
  data:

networks:
  default:
  # No way out: the worker reaches only Redis and the server.
  queue:
    internal: true
