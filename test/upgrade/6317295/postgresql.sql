SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA released_store;
CREATE TYPE released_store.job_state AS ENUM (
    'created',
    'retry',
    'active',
    'completed',
    'cancelled',
    'failed'
);
CREATE FUNCTION released_store.create_queue(queue_name text, options jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $_$
    DECLARE
      tablename varchar := CASE WHEN options->>'partition' = 'true'
                            THEN 'j' || encode(sha224(queue_name::bytea), 'hex')
                            ELSE 'job_common'
                            END;
      queue_created_on timestamptz;
    BEGIN
      WITH q as (
        INSERT INTO "released_store".queue (
          name,
          policy,
          retry_limit,
          retry_delay,
          retry_backoff,
          retry_delay_max,
          expire_seconds,
          retention_seconds,
          deletion_seconds,
          warning_queued,
          dead_letter,
          partition,
          table_name,
          heartbeat_seconds,
          notify,
          created_on,
          updated_on
        )
        VALUES (
          queue_name,
          options->>'policy',
          COALESCE((options->>'retryLimit')::int, 2),
          COALESCE((options->>'retryDelay')::int, 0),
          COALESCE((options->>'retryBackoff')::bool, false),
          (options->>'retryDelayMax')::int,
          COALESCE((options->>'expireInSeconds')::int, 900),
          COALESCE((options->>'retentionSeconds')::int, 1209600),
          COALESCE((options->>'deleteAfterSeconds')::int, 604800),
          COALESCE((options->>'warningQueueSize')::int, 0),
          options->>'deadLetter',
          COALESCE((options->>'partition')::bool, false),
          tablename,
          (options->>'heartbeatSeconds')::int,
          COALESCE((options->>'notify')::bool, false),
          "released_store".job_now(),
          "released_store".job_now()
        )
        ON CONFLICT DO NOTHING
        RETURNING created_on
      )
      SELECT created_on into queue_created_on from q;
      IF queue_created_on IS NULL OR options->>'partition' IS DISTINCT FROM 'true' THEN
        RETURN;
      END IF;
      EXECUTE format('CREATE TABLE "released_store".%I (LIKE "released_store".job INCLUDING DEFAULTS)', tablename);
      EXECUTE "released_store".job_table_format($cmd$ALTER TABLE "released_store".job ADD PRIMARY KEY (name, id)$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$ALTER TABLE "released_store".job ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES "released_store".queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$ALTER TABLE "released_store".job ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES "released_store".queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i11 ON "released_store".job (name, priority DESC, created_on, start_after) WHERE state < 'active' AND NOT blocked$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i4 ON "released_store".job (name, singleton_on, COALESCE(singleton_key, '')) WHERE state <> 'cancelled' AND singleton_on IS NOT NULL$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i7 ON "released_store".job (name, group_id) WHERE state = 'active' AND group_id IS NOT NULL$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i9 ON "released_store".job (name, id) WHERE blocking AND state = 'completed'$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i12 ON "released_store".job (source_root_id) WHERE source_root_id IS NOT NULL$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i13 ON "released_store".job (name, singleton_key) WHERE state = 'created' AND upsert_by_key$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i14 ON "released_store".job (name, state, blocked, start_after) WHERE state IN ('created', 'retry', 'active', 'failed')$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i15 ON "released_store".job (name, created_on)$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i16 ON "released_store".job (name, completed_on) WHERE completed_on IS NOT NULL$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i17 ON "released_store".job (name, singleton_key, created_on) WHERE state < 'active' AND singleton_key IS NOT NULL$cmd$, tablename);
      IF options->>'policy' = 'short' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i1 ON "released_store".job (name, COALESCE(singleton_key, '')) WHERE state = 'created' AND policy = 'short'$cmd$, tablename);
      ELSIF options->>'policy' = 'singleton' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i2 ON "released_store".job (name, COALESCE(singleton_key, '')) WHERE state = 'active' AND policy = 'singleton'$cmd$, tablename);
      ELSIF options->>'policy' = 'stately' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i3 ON "released_store".job (name, state, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'stately'$cmd$, tablename);
      ELSIF options->>'policy' = 'exclusive' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i6 ON "released_store".job (name, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'exclusive'$cmd$, tablename);
      ELSIF options->>'policy' = 'key_strict_fifo' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i8 ON "released_store".job (name, singleton_key) WHERE state IN ('active', 'retry', 'failed') AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i10 ON "released_store".job (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE state < 'active' AND NOT blocked AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE "released_store".job_table_format($cmd$ALTER TABLE "released_store".job ADD CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK (NOT (policy = 'key_strict_fifo' AND singleton_key IS NULL))$cmd$, tablename);
      END IF;
      EXECUTE format('ALTER TABLE "released_store".%I ADD CONSTRAINT cjc CHECK (name=%L)', tablename, queue_name);
      EXECUTE format('ALTER TABLE "released_store".job ATTACH PARTITION "released_store".%I FOR VALUES IN (%L)', tablename, queue_name);
    END;
    $_$;
CREATE FUNCTION released_store.delete_queue(queue_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      v_table varchar;
      v_partition bool;
    BEGIN
      
      SELECT table_name, partition
      FROM "released_store".queue
      WHERE name = queue_name
      INTO v_table, v_partition;
      IF v_partition THEN
        EXECUTE format('DROP TABLE IF EXISTS "released_store".%I', v_table);
      ELSE
        EXECUTE format('DELETE FROM "released_store".%I WHERE name = %L', v_table, queue_name);
      END IF;
    
      DELETE FROM "released_store".queue WHERE name = queue_name;
    END;
    $$;
CREATE FUNCTION released_store.job_in_due_order() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ begin
    new.created_on := new.start_after + (new.data ->> 'place')::integer * interval '1 microsecond';
    return new;
  end $$;
CREATE FUNCTION released_store.job_now() RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $$
      SELECT pg_catalog.now();
    $$;
CREATE FUNCTION released_store.job_table_format(command text, table_name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
      SELECT format(
        regexp_replace(
          regexp_replace(command, '\.job\y', '.%1$I', 'g'),
          '\yjob_i(\d+)', '%1$s_i\1', 'g'
        ),
        table_name
      );
    $_$;
CREATE FUNCTION released_store.job_table_run(command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      tbl RECORD;
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM "released_store".queue WHERE name = queue_name;
      END IF;
      IF tbl_name IS NOT NULL THEN
        EXECUTE "released_store".job_table_format(command, tbl_name);
        RETURN;
      END IF;
      EXECUTE "released_store".job_table_format(command, 'job_common');
      FOR tbl IN SELECT table_name FROM "released_store".queue WHERE partition = true
      LOOP
        EXECUTE "released_store".job_table_format(command, tbl.table_name);
      END LOOP;
    END;
    $$;
CREATE FUNCTION released_store.job_table_run_async(command_name text, version integer, command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM "released_store".queue WHERE name = queue_name;
      END IF;
      IF tbl_name IS NOT NULL THEN
        INSERT INTO "released_store".bam (name, version, status, queue, table_name, command)
        VALUES (
          command_name,
          version,
          'pending',
          queue_name,
          tbl_name,
          "released_store".job_table_format(command, tbl_name)
        );
        RETURN;
      END IF;
      INSERT INTO "released_store".bam (name, version, status, queue, table_name, command)
      SELECT
        command_name,
        version,
        'pending',
        NULL,
        'job_common',
        "released_store".job_table_format(command, 'job_common')
      UNION ALL
      SELECT
        command_name,
        version,
        'pending',
        queue.name,
        queue.table_name,
        "released_store".job_table_format(command, queue.table_name)
      FROM "released_store".queue
      WHERE partition = true;
    END;
    $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE released_store.attempts (
    operation bigint NOT NULL,
    number bigint NOT NULL,
    "startedAt" bigint NOT NULL,
    "endedAt" bigint NOT NULL,
    outcome text NOT NULL,
    snapshot bigint,
    detail text,
    output text
);
CREATE TABLE released_store.bam (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    queue text,
    table_name text NOT NULL,
    command text NOT NULL,
    error text,
    created_on timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone
);
CREATE TABLE released_store.bodies (
    id bigint NOT NULL,
    record text NOT NULL
);
CREATE TABLE released_store.bulks (
    id bigint NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.cases (
    id bigint NOT NULL,
    operation bigint NOT NULL,
    route text NOT NULL,
    key text,
    status text NOT NULL,
    code text NOT NULL,
    "causeGroup" text NOT NULL,
    detail text NOT NULL,
    previous bigint,
    next bigint,
    "reprocessedAs" bigint,
    "createdAt" bigint NOT NULL,
    "updatedAt" bigint NOT NULL
);
CREATE TABLE released_store.deliveries (
    id text NOT NULL,
    operation bigint NOT NULL
);
CREATE TABLE released_store.drafts (
    id text NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.instance (
    id uuid NOT NULL,
    name text,
    host text NOT NULL,
    pid integer NOT NULL,
    version text NOT NULL,
    node_version text NOT NULL,
    application_name text,
    heartbeat_seconds integer NOT NULL,
    supervise boolean NOT NULL,
    schedule boolean NOT NULL,
    migrate boolean NOT NULL,
    persist_queue_stats boolean NOT NULL,
    persist_warnings boolean NOT NULL,
    pool_max integer,
    pool_total integer,
    pool_idle integer,
    pool_waiting integer,
    workers jsonb DEFAULT '[]'::jsonb NOT NULL,
    metrics jsonb,
    config jsonb DEFAULT '{}'::jsonb NOT NULL,
    crash_restarts integer DEFAULT 0 NOT NULL,
    crash_restarts_since timestamp with time zone,
    started_on timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat_on timestamp with time zone DEFAULT now() NOT NULL,
    stopped_on timestamp with time zone
);
CREATE TABLE released_store.job (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state released_store.job_state DEFAULT 'created'::released_store.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean
)
PARTITION BY LIST (name);
CREATE TABLE released_store.job_common (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state released_store.job_state DEFAULT 'created'::released_store.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean,
    CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK ((NOT ((policy = 'key_strict_fifo'::text) AND (singleton_key IS NULL))))
);
CREATE TABLE released_store.job_dependency (
    child_name text NOT NULL,
    child_id uuid NOT NULL,
    parent_name text NOT NULL,
    parent_id uuid NOT NULL
);
CREATE TABLE released_store.job_lanes (
    id text NOT NULL,
    priority integer NOT NULL
);
ALTER TABLE released_store.job_lanes ALTER COLUMN priority ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME released_store.job_lanes_priority_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE released_store.leftovers (
    id bigint NOT NULL,
    "waitsFor" bigint,
    "endedAt" bigint
);
CREATE TABLE released_store.lines (
    id text NOT NULL,
    head bigint,
    tail bigint,
    version text
);
CREATE TABLE released_store.migrations (
    number integer NOT NULL,
    "appliedAt" bigint
);
CREATE TABLE released_store.operations (
    id bigint NOT NULL,
    route text NOT NULL,
    status text NOT NULL,
    reason text,
    key text,
    run bigint,
    parent bigint,
    origin bigint,
    rule text,
    "ruleName" text,
    output text,
    body bigint NOT NULL,
    "caseId" bigint,
    "idempotencyKey" text NOT NULL,
    attempts bigint NOT NULL,
    failures bigint NOT NULL,
    crashes bigint NOT NULL,
    manual bigint NOT NULL,
    awaited bigint NOT NULL,
    "inLine" bigint NOT NULL,
    "nextInLine" bigint,
    lane text,
    "dueAt" bigint,
    snapshot bigint,
    "createdAt" bigint NOT NULL,
    "updatedAt" bigint NOT NULL
);
CREATE TABLE released_store.queue (
    name text NOT NULL,
    policy text NOT NULL,
    retry_limit integer NOT NULL,
    retry_delay integer NOT NULL,
    retry_backoff boolean NOT NULL,
    retry_delay_max integer,
    expire_seconds integer NOT NULL,
    retention_seconds integer NOT NULL,
    deletion_seconds integer NOT NULL,
    dead_letter text,
    partition boolean NOT NULL,
    table_name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    blocked_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    warning_queued integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    retained_count integer,
    retained_on timestamp with time zone,
    created_delta integer DEFAULT 0 NOT NULL,
    completed_delta integer DEFAULT 0 NOT NULL,
    failed_delta integer DEFAULT 0 NOT NULL,
    delta_on timestamp with time zone,
    delta_seconds integer,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    ready_history integer[] DEFAULT '{}'::integer[] NOT NULL,
    heartbeat_seconds integer,
    notify boolean DEFAULT false NOT NULL,
    paused_on timestamp with time zone,
    singletons_active text[],
    monitor_claim_on timestamp with time zone,
    monitor_on timestamp with time zone,
    maintain_on timestamp with time zone,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT queue_check CHECK ((dead_letter IS DISTINCT FROM name))
);
CREATE TABLE released_store.queue_stats (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
)
PARTITION BY RANGE (captured_on);
CREATE TABLE released_store.queue_stats_20270101 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE released_store.queue_stats_20270102 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE released_store.routes (
    id text NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.runs (
    id bigint NOT NULL,
    route text NOT NULL,
    status text NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.schedule (
    name text NOT NULL,
    key text DEFAULT ''::text NOT NULL,
    kind text DEFAULT 'cron'::text NOT NULL,
    cron text NOT NULL,
    timezone text DEFAULT 'UTC'::text,
    data jsonb,
    options jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    last_job_id uuid,
    sent_on timestamp with time zone,
    CONSTRAINT schedule_kind_check CHECK ((kind = ANY (ARRAY['cron'::text, 'rrule'::text])))
);
CREATE TABLE released_store.snapshots (
    id bigint NOT NULL,
    digest text NOT NULL,
    "usedAt" bigint NOT NULL,
    state text NOT NULL,
    nodes text NOT NULL
);
CREATE TABLE released_store.subscription (
    event text NOT NULL,
    name text NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE released_store.tallies (
    minute bigint NOT NULL,
    route text NOT NULL,
    status text NOT NULL,
    count bigint NOT NULL
);
CREATE TABLE released_store.tickets (
    route text NOT NULL,
    lane text NOT NULL,
    "dueAt" bigint NOT NULL,
    operation bigint NOT NULL
);
CREATE TABLE released_store.totals (
    id bigint NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.version (
    version integer NOT NULL,
    cron_on timestamp with time zone,
    bam_on timestamp with time zone,
    flow_on timestamp with time zone,
    reindex_on timestamp with time zone,
    monitor_backoff_on timestamp with time zone
);
CREATE TABLE released_store.warning (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    type text NOT NULL,
    message text NOT NULL,
    data jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY released_store.job ATTACH PARTITION released_store.job_common DEFAULT;
ALTER TABLE ONLY released_store.queue_stats ATTACH PARTITION released_store.queue_stats_20270101 FOR VALUES FROM ('2027-01-01 00:00:00+00') TO ('2027-01-02 00:00:00+00');
ALTER TABLE ONLY released_store.queue_stats ATTACH PARTITION released_store.queue_stats_20270102 FOR VALUES FROM ('2027-01-02 00:00:00+00') TO ('2027-01-03 00:00:00+00');
INSERT INTO released_store.attempts VALUES (2, 1, 1798773842293, 1798773842371, 'completed', 1, NULL, NULL);
INSERT INTO released_store.attempts VALUES (4, 1, 1798773842640, 1798773842664, 'clarify', 2, '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Customer nobody is unknown"}}]},"reply":{"status":422,"text":"{\"error\":\"Customer nobody is unknown\"}"},"node":{"id":"shop-book","type":"http request","name":"Book in ERP"}}', NULL);
INSERT INTO released_store.attempts VALUES (6, 1, 1798773842655, 1798773842674, 'clarify', 2, '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Customer nobody is unknown"}}]},"reply":{"status":422,"text":"{\"error\":\"Customer nobody is unknown\"}"},"node":{"id":"shop-book","type":"http request","name":"Book in ERP"}}', NULL);
INSERT INTO released_store.attempts VALUES (8, 1, 1798773842674, 1798773842692, 'clarify', 2, '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Customer nobody is unknown"}}]},"reply":{"status":422,"text":"{\"error\":\"Customer nobody is unknown\"}"},"node":{"id":"shop-book","type":"http request","name":"Book in ERP"}}', NULL);
INSERT INTO released_store.attempts VALUES (9, 1, 1798773842785, 1798773842802, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (23, 1, 1798773842954, 1798773842990, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (24, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (25, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (26, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (27, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (28, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (29, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (30, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (31, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (32, 1, 1798773842954, 1798773843009, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (33, 1, 1798773842990, 1798773843035, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (34, 1, 1798773843009, 1798773843051, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (35, 1, 1798773843009, 1798773843051, 'clarify', 2, '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Contact 00013 has no email address"}}]},"reply":{"status":422,"text":"{\"error\":\"Contact 00013 has no email address\"}"},"node":{"id":"sync-write","type":"http request","name":"Save contact"}}', NULL);
INSERT INTO released_store.attempts VALUES (36, 1, 1798773843009, 1798773843051, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (37, 1, 1798773843009, 1798773843051, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (38, 1, 1798773843009, 1798773843051, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (39, 1, 1798773843009, 1798773843051, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (40, 1, 1798773843009, 1798773843051, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (41, 1, 1798773843009, 1798773843051, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (42, 1, 1798773843009, 1798773843051, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (43, 1, 1798773843035, 1798773843071, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (44, 1, 1798773843051, 1798773843080, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (45, 1, 1798773843051, 1798773843080, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (46, 1, 1798773843051, 1798773843080, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (47, 1, 1798773843051, 1798773843085, 'completed', 2, NULL, NULL);
INSERT INTO released_store.attempts VALUES (49, 1, 1798773843117, 1798773843132, 'retry', 2, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":20000,"node":{"id":"shop-book","type":"http request","name":"Book in ERP"}}', NULL);
INSERT INTO released_store.attempts VALUES (50, 1, 1798773843124, 1798773843143, 'retry', 2, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":20000,"node":{"id":"sync-write","type":"http request","name":"Save contact"}}', NULL);
INSERT INTO released_store.bodies VALUES (1, '{"payload":{"type":"order","id":"101","customer":"C-100","note":"Größe 😀"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","x-delivery-id":"delivery-1","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"68"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (3, '{"payload":{"type":"order","id":"201","customer":"nobody"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"47"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (5, '{"payload":{"type":"order","id":"203","customer":"nobody"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"47"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (7, '{"payload":{"type":"order","id":"205","customer":"nobody"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"47"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (9, '{"payload":{"type":"order","id":"205","customer":"C-205"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"47"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (10, '{"payload":{"type":"order","id":"201","customer":"C-100","revision":2},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"59"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (12, '{"payload":{"type":"order","id":"201","customer":"C-100","revision":3},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"59"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (14, '{"payload":{"$dispatch":"buffer","value":"eyJ0eXBlIjogIm9yZGVyIiwgImlkIjo="},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"23"},"properties":{},"request":{"params":{},"query":{}},"contentType":"application/json"}');
INSERT INTO released_store.bodies VALUES (15, '{"payload":{"type":"complaint","id":"withdrawn"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (17, '{"payload":{"type":"complaint","id":"first"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"33"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (19, '{"payload":{"type":"complaint","id":"second"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"34"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (21, '{"payload":{"type":"complaint","id":"third"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"33"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (23, '{"payload":{"number":"00001","name":"Customer 1","email":"customer1@example.org","changedAt":"2026-01-01T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (24, '{"payload":{"number":"00002","name":"Customer 2","email":"customer2@example.org","changedAt":"2026-01-02T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (25, '{"payload":{"number":"00003","name":"Customer 3","email":"customer3@example.org","changedAt":"2026-01-03T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (26, '{"payload":{"number":"00004","name":"Customer 4","email":"customer4@example.org","changedAt":"2026-01-04T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (27, '{"payload":{"number":"00005","name":"Customer 5","email":"customer5@example.org","changedAt":"2026-01-05T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (28, '{"payload":{"number":"00006","name":"Customer 6","email":"customer6@example.org","changedAt":"2026-01-06T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (29, '{"payload":{"number":"00007","name":"Customer 7","email":"customer7@example.org","changedAt":"2026-01-07T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (30, '{"payload":{"number":"00008","name":"Customer 8","email":"customer8@example.org","changedAt":"2026-01-08T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (31, '{"payload":{"number":"00009","name":"Customer 9","email":"customer9@example.org","changedAt":"2026-01-09T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (32, '{"payload":{"number":"00010","name":"Customer 10","email":"customer10@example.org","changedAt":"2026-01-10T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (33, '{"payload":{"number":"00011","name":"Customer 11","email":"customer11@example.org","changedAt":"2026-01-11T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (34, '{"payload":{"number":"00012","name":"Customer 12","email":"customer12@example.org","changedAt":"2026-01-12T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (35, '{"payload":{"number":"00013","name":"Customer 13","email":"","changedAt":"2026-01-13T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (36, '{"payload":{"number":"00014","name":"Customer 14","email":"customer14@example.org","changedAt":"2026-01-14T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (37, '{"payload":{"number":"00015","name":"Customer 15","email":"customer15@example.org","changedAt":"2026-01-15T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (38, '{"payload":{"number":"00016","name":"Customer 16","email":"customer16@example.org","changedAt":"2026-01-16T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (39, '{"payload":{"number":"00017","name":"Customer 17","email":"customer17@example.org","changedAt":"2026-01-17T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (40, '{"payload":{"number":"00018","name":"Customer 18","email":"customer18@example.org","changedAt":"2026-01-18T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (41, '{"payload":{"number":"00019","name":"Customer 19","email":"customer19@example.org","changedAt":"2026-01-19T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (42, '{"payload":{"number":"00020","name":"Customer 20","email":"customer20@example.org","changedAt":"2026-01-20T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (43, '{"payload":{"number":"00021","name":"Customer 21","email":"customer21@example.org","changedAt":"2026-01-21T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (44, '{"payload":{"number":"00022","name":"Customer 22","email":"customer22@example.org","changedAt":"2026-01-22T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (45, '{"payload":{"number":"00023","name":"Customer 23","email":"customer23@example.org","changedAt":"2026-01-23T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (46, '{"payload":{"number":"00024","name":"Customer 24","email":"customer24@example.org","changedAt":"2026-01-24T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (47, '{"payload":{"number":"00025","name":"Customer 25","email":"customer25@example.org","changedAt":"2026-01-25T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (48, '{"payload":{"type":"order","id":"301","customer":"C-100","revision":1},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"59"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (50, '{"payload":{"number":"00007","name":"Customer 7","email":"customer7@example.org","changedAt":"2026-01-07T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (51, '{"payload":{"number":"00008","name":"Customer 8","email":"customer8@example.org","changedAt":"2026-01-08T09:00:00.000Z"},"headers":{},"properties":{"url":"http://127.0.0.1:35925/crm/customers"},"splitBy":"sync-customers"}');
INSERT INTO released_store.bodies VALUES (52, '{"payload":{"type":"order","id":"301","customer":"C-100","revision":2},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"59"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (54, '{"payload":{"type":"order","id":"301","customer":"C-100","revision":3},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"59"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (56, '{"payload":{"type":"order","id":"401","customer":"C-100","revision":1},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"59"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (58, '{"payload":{"type":"order","id":"401","customer":"C-100","revision":2},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"59"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (60, '{"payload":{"type":"order","id":"401","customer":"C-100","revision":3},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"59"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (62, '{"payload":{"type":"order","id":"501","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (64, '{"payload":{"type":"order","id":"503","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (66, '{"payload":{"type":"order","id":"505","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (68, '{"payload":{"type":"order","id":"507","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (70, '{"payload":{"type":"order","id":"509","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (72, '{"payload":{"type":"order","id":"511","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (74, '{"payload":{"type":"order","id":"513","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (76, '{"payload":{"type":"order","id":"515","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (78, '{"payload":{"type":"order","id":"517","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (80, '{"payload":{"type":"order","id":"519","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (82, '{"payload":{"type":"order","id":"521","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (84, '{"payload":{"type":"order","id":"523","customer":"C-100"},"headers":{"host":"127.0.0.1:46769","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"46"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.cases VALUES (1, 4, 'shop-orders', '201', 'open', 'target-refused', 'cf133633f20784f7', '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Customer nobody is unknown"}}]},"reply":{"status":422,"text":"{\"error\":\"Customer nobody is unknown\"}"},"node":{"id":"shop-book","type":"http request","name":"Book in ERP"},"trail":[{"at":1798773842664,"action":"opened"}]}', NULL, NULL, NULL, 1798773842664, 1798773842664);
INSERT INTO released_store.cases VALUES (2, 6, 'shop-orders', '203', 'closed', 'target-refused', 'cf133633f20784f7', '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Customer nobody is unknown"}}]},"reply":{"status":422,"text":"{\"error\":\"Customer nobody is unknown\"}"},"node":{"id":"shop-book","type":"http request","name":"Book in ERP"},"trail":[{"at":1798773842674,"action":"opened"},{"at":1798773842756,"action":"closed","note":"Cancelled by phone"}]}', NULL, NULL, NULL, 1798773842674, 1798773842756);
INSERT INTO released_store.cases VALUES (3, 8, 'shop-orders', '205', 'resolved', 'target-refused', 'cf133633f20784f7', '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Customer nobody is unknown"}}]},"reply":{"status":422,"text":"{\"error\":\"Customer nobody is unknown\"}"},"node":{"id":"shop-book","type":"http request","name":"Book in ERP"},"trail":[{"at":1798773842692,"action":"opened"},{"at":1798773842785,"action":"edited","operation":9},{"at":1798773842802,"action":"resolved"}]}', NULL, NULL, 9, 1798773842692, 1798773842802);
INSERT INTO released_store.cases VALUES (4, 14, 'shop-dispatch', NULL, 'open', 'broken-json', '5a06de10ef9a56a5', '{"problem":{"code":"broken-json","class":"data","params":{"line":1,"column":24},"because":[{"code":"ends-early","class":"data"}]},"trail":[{"at":1798773842857,"action":"opened"}]}', NULL, NULL, NULL, 1798773842857, 1798773842857);
INSERT INTO released_store.cases VALUES (5, 35, 'sync-customers', '00013', 'open', 'target-refused', '5e839efe198b2a5f', '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Contact 00013 has no email address"}}]},"reply":{"status":422,"text":"{\"error\":\"Contact 00013 has no email address\"}"},"node":{"id":"sync-write","type":"http request","name":"Save contact"},"trail":[{"at":1798773843051,"action":"opened"}]}', NULL, NULL, NULL, 1798773843051, 1798773843051);
INSERT INTO released_store.deliveries VALUES ('shop-dispatch
id delivery-1', 1);
INSERT INTO released_store.drafts VALUES ('', '{"id":"","edits":[{"node":{"id":"shop-orders","type":"dispatch-route","name":"Orders","settings":{"key":"id","order":"key","attempts":3,"retryDelay":2,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"shop-address","type":"change"}],"targets":[]}],"canvas":{"id":"shop-orders","z":"shop","x":510,"y":120}},"savedAt":1798773843104,"snapshot":2}]}');
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000010', 'operations', 1, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:02.875+00', '2027-01-01 03:24:02.875+00', NULL, NULL, '2027-01-15 03:24:02.875+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000012', 'operations', 1, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:02.904+00', '2027-01-01 03:24:02.904+00', NULL, NULL, '2027-01-15 03:24:02.904+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000014', 'operations', 1, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:02.916+00', '2027-01-01 03:24:02.916+00', NULL, NULL, '2027-01-15 03:24:02.916+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000016', 'operations', 1, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:02.922+00', '2027-01-01 03:24:02.922+00', NULL, NULL, '2027-01-15 03:24:02.922+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000031', 'operations', 3, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:23.132+00', '2027-01-01 03:24:23.132+00', NULL, NULL, '2027-01-15 03:24:23.132+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000032', 'operations', 2, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:23.143+00', '2027-01-01 03:24:23.143+00', NULL, NULL, '2027-01-15 03:24:23.143+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000051', 'operations', 4, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.294+00', '2027-01-01 03:24:03.294+00', NULL, NULL, '2027-01-15 03:24:03.294+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000053', 'operations', 4, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.3+00', '2027-01-01 03:24:03.3+00', NULL, NULL, '2027-01-15 03:24:03.3+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000055', 'operations', 4, '{"place": 0}', 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.305+00', '2027-01-01 03:24:03.305+00', NULL, NULL, '2027-01-15 03:24:03.305+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000039', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.156+00', '2027-01-01 03:24:03.156+00', '2027-01-01 03:24:03.156035+00', NULL, '2027-01-15 03:24:03.156+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-00000000003f', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.189+00', '2027-01-01 03:24:03.189+00', '2027-01-01 03:24:03.189892+00', NULL, '2027-01-15 03:24:03.189+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000041', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.199+00', '2027-01-01 03:24:03.199+00', '2027-01-01 03:24:03.19917+00', NULL, '2027-01-15 03:24:03.199+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000043', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.226+00', '2027-01-01 03:24:03.226+00', '2027-01-01 03:24:03.226274+00', NULL, '2027-01-15 03:24:03.226+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000045', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.236+00', '2027-01-01 03:24:03.236+00', '2027-01-01 03:24:03.23688+00', NULL, '2027-01-15 03:24:03.236+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000047', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.248+00', '2027-01-01 03:24:03.248+00', '2027-01-01 03:24:03.248468+00', NULL, '2027-01-15 03:24:03.248+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000049', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.256+00', '2027-01-01 03:24:03.256+00', '2027-01-01 03:24:03.256274+00', NULL, '2027-01-15 03:24:03.256+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-00000000004b', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.263+00', '2027-01-01 03:24:03.263+00', '2027-01-01 03:24:03.26389+00', NULL, '2027-01-15 03:24:03.263+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-00000000004d', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.272+00', '2027-01-01 03:24:03.272+00', '2027-01-01 03:24:03.2724+00', NULL, '2027-01-15 03:24:03.272+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-00000000004f', 'operations', 4, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.283+00', '2027-01-01 03:24:03.283+00', '2027-01-01 03:24:03.283495+00', NULL, '2027-01-15 03:24:03.283+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000033', 'operations', 0, '{"place": 0}', 'active', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-01 03:24:03.884489+00', '2027-01-01 03:24:03.884489+00', '2027-01-01 03:24:03.884489+00', NULL, '2027-01-15 03:24:03.884489+00', NULL, NULL, 'standard', '2027-01-01 03:24:04.885543+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_lanes OVERRIDING SYSTEM VALUE VALUES ('shop-complaints
fresh', 1);
INSERT INTO released_store.job_lanes OVERRIDING SYSTEM VALUE VALUES ('sync-customers
manual', 2);
INSERT INTO released_store.job_lanes OVERRIDING SYSTEM VALUE VALUES ('shop-orders
retry', 3);
INSERT INTO released_store.job_lanes OVERRIDING SYSTEM VALUE VALUES ('shop-orders
fresh', 4);
INSERT INTO released_store.lines VALUES ('shop-orders
201', 4, 13, NULL);
INSERT INTO released_store.lines VALUES ('shop-complaints
first', 18, 18, NULL);
INSERT INTO released_store.lines VALUES ('shop-complaints
second', 20, 20, NULL);
INSERT INTO released_store.lines VALUES ('shop-complaints
third', 22, 22, NULL);
INSERT INTO released_store.lines VALUES ('sync-customers
00013', 35, 35, 'RX1H8Q5Fc_soPMFeVc2pbu');
INSERT INTO released_store.lines VALUES ('sync-customers
00001', NULL, NULL, '-b56xJOP6NN4z-h0ckLnii');
INSERT INTO released_store.lines VALUES ('sync-customers
00002', NULL, NULL, 'OHf9rbBLHTDkIToXm1IXyF');
INSERT INTO released_store.lines VALUES ('sync-customers
00003', NULL, NULL, '_EqtJo29XkxrYJSzBSn-O2');
INSERT INTO released_store.lines VALUES ('sync-customers
00004', NULL, NULL, 'S_LDKc-IYfXN-Tx8dyh-gk');
INSERT INTO released_store.lines VALUES ('sync-customers
00005', NULL, NULL, 'vEgEXL_Soty9ecfjpi7cPe');
INSERT INTO released_store.lines VALUES ('sync-customers
00006', NULL, NULL, '3kwZ3b7MGKZ2bxsBgMwFvN');
INSERT INTO released_store.lines VALUES ('sync-customers
00009', NULL, NULL, '95s5rGf6KjZnSDZdLPbxi6');
INSERT INTO released_store.lines VALUES ('sync-customers
00010', NULL, NULL, 'FKg9OFXkffGoZQxmQdwh9F');
INSERT INTO released_store.lines VALUES ('sync-customers
00011', NULL, NULL, 'ZWdScBnSpi1VkTQPWnKk5v');
INSERT INTO released_store.lines VALUES ('sync-customers
00012', NULL, NULL, 'acI7fIEYfi9oiIvp2SOuBv');
INSERT INTO released_store.lines VALUES ('sync-customers
00014', NULL, NULL, 'dyyMEAiEiWd7bJ01lKanWu');
INSERT INTO released_store.lines VALUES ('sync-customers
00015', NULL, NULL, 'fQhDUTY2kxqvk7kxhNQO5j');
INSERT INTO released_store.lines VALUES ('sync-customers
00016', NULL, NULL, '0AVDdP9XVd2LxIjXcRzKEx');
INSERT INTO released_store.lines VALUES ('sync-customers
00017', NULL, NULL, 'SgspLUNhdn2nnYduVuMKeF');
INSERT INTO released_store.lines VALUES ('sync-customers
00018', NULL, NULL, 'GdGXTivBJ8aeXSl7Qh4q6b');
INSERT INTO released_store.lines VALUES ('sync-customers
00019', NULL, NULL, 'yRcZ2x1QlGzr0rflQuPzBg');
INSERT INTO released_store.lines VALUES ('sync-customers
00020', NULL, NULL, '4vZG-MdBR_mKH8b5YGnqlg');
INSERT INTO released_store.lines VALUES ('sync-customers
00021', NULL, NULL, 'EWE-6CHm-ExRzaaPdo2pj3');
INSERT INTO released_store.lines VALUES ('sync-customers
00022', NULL, NULL, 'VnBnVB3HGtxleXm-H5S95X');
INSERT INTO released_store.lines VALUES ('sync-customers
00023', NULL, NULL, 'ANxju1ACJ3WFAy_Mm_W-ZO');
INSERT INTO released_store.lines VALUES ('sync-customers
00024', NULL, NULL, 'h6AUc9AVBZACteOiSaXgDu');
INSERT INTO released_store.lines VALUES ('sync-customers
00025', NULL, NULL, 'yS6xcyCioSUqOgLSCW57RP');
INSERT INTO released_store.lines VALUES ('sync-customers
00007', 50, 50, 'Uogx15zQaVueUpE7AhYNHt');
INSERT INTO released_store.lines VALUES ('sync-customers
00008', 51, 51, 'Vczam1Xl0VnAVDADwaWKAN');
INSERT INTO released_store.lines VALUES ('shop-orders
301', 49, 55, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
401', 57, 61, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
501', 63, 63, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
503', 65, 65, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
505', 67, 67, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
507', 69, 69, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
509', 71, 71, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
511', 73, 73, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
513', 75, 75, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
515', 77, 77, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
517', 79, 79, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
519', 81, 81, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
521', 83, 83, NULL);
INSERT INTO released_store.lines VALUES ('shop-orders
523', 85, 85, NULL);
INSERT INTO released_store.migrations VALUES (1, 1798773842141);
INSERT INTO released_store.operations VALUES (1, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 1, NULL, '7e37df03-e241-445f-9d04-1d753e847721', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798773842293, 1798773842293);
INSERT INTO released_store.operations VALUES (2, 'shop-orders', 'completed', NULL, '101', NULL, 1, NULL, 'orders', 'Orders', 'orders', 1, NULL, 'fad88d25-337f-4992-9d5b-a480722f4558', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798773842293, 1798773842371);
INSERT INTO released_store.operations VALUES (3, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 3, NULL, '6f7e6427-a9a1-4d3b-940b-bf6d44c67bcc', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842640, 1798773842640);
INSERT INTO released_store.operations VALUES (5, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 5, NULL, '893856d6-0a6e-4ece-80ab-6058c3966f2f', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842655, 1798773842655);
INSERT INTO released_store.operations VALUES (7, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 7, NULL, 'ce8e1e52-e813-41b8-bffd-e84b39b2acf0', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842674, 1798773842674);
INSERT INTO released_store.operations VALUES (6, 'shop-orders', 'failed', 'closed', '203', NULL, 5, NULL, 'orders', 'Orders', 'orders', 5, 2, 'fc8808f8-fa7f-4352-b4e4-faf2ef92ec89', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842655, 1798773842756);
INSERT INTO released_store.operations VALUES (8, 'shop-orders', 'failed', 'reprocessed', '205', NULL, 7, NULL, 'orders', 'Orders', 'orders', 7, 3, '161fd239-4127-4040-a743-40d218f9099b', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842674, 1798773842785);
INSERT INTO released_store.operations VALUES (9, 'shop-orders', 'completed', NULL, '205', NULL, 7, 8, 'orders', 'Orders', 'orders', 9, 3, '2e4d6d2f-92d3-4ce3-8afa-a94f7177af08', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842785, 1798773842802);
INSERT INTO released_store.operations VALUES (10, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 10, NULL, '1c3440b3-e60d-42df-a038-a1d2c3a0b9a3', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842842, 1798773842842);
INSERT INTO released_store.operations VALUES (4, 'shop-orders', 'clarification', 'target-refused', '201', NULL, 3, NULL, 'orders', 'Orders', 'orders', 3, 1, 'e0121cda-f9b4-4eb0-a340-956298948e42', 1, 0, 0, 0, 0, 1, 11, NULL, NULL, 2, 1798773842640, 1798773842664);
INSERT INTO released_store.operations VALUES (12, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 12, NULL, '0c6a8527-007f-4bd4-a583-07dd392ed025', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842850, 1798773842850);
INSERT INTO released_store.operations VALUES (13, 'shop-orders', 'queued', NULL, '201', NULL, 12, NULL, 'orders', 'Orders', 'orders', 12, NULL, 'e5b24b56-811c-48b2-9083-32c9445f2636', 0, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773842850, 1798773842850);
INSERT INTO released_store.operations VALUES (11, 'shop-orders', 'queued', NULL, '201', NULL, 10, NULL, 'orders', 'Orders', 'orders', 10, NULL, '9c1f8bf2-62c7-48d2-894b-b33e1de0eab0', 0, 0, 0, 0, 0, 1, 13, NULL, NULL, 2, 1798773842842, 1798773842842);
INSERT INTO released_store.operations VALUES (14, 'shop-dispatch', 'clarification', 'broken-json', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 14, 4, 'e52b120f-3ccd-4ea8-8c5a-91f6ec1bbd0d', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842857, 1798773842857);
INSERT INTO released_store.operations VALUES (15, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'complaints', 'Complaints', 'complaints', 15, NULL, '6177dc84-2314-4366-8713-37b1c4d73241', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842875, 1798773842875);
INSERT INTO released_store.operations VALUES (16, 'shop-complaints', 'failed', 'closed', 'withdrawn', NULL, 15, NULL, 'complaints', 'Complaints', 'complaints', 15, NULL, '2f4adf72-e424-4955-ae47-c0d7688f2149', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842875, 1798773842894);
INSERT INTO released_store.operations VALUES (17, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'complaints', 'Complaints', 'complaints', 17, NULL, '4d11b68d-87a1-4a43-aecc-57477fda70f4', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842904, 1798773842904);
INSERT INTO released_store.operations VALUES (18, 'shop-complaints', 'queued', NULL, 'first', NULL, 17, NULL, 'complaints', 'Complaints', 'complaints', 17, NULL, '48edff0f-8bc8-44d9-9215-fda7227c3bfe', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798773842904, 2, 1798773842904, 1798773842904);
INSERT INTO released_store.operations VALUES (19, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'complaints', 'Complaints', 'complaints', 19, NULL, '23242782-ec5f-4efe-ae83-408f7b942760', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842916, 1798773842916);
INSERT INTO released_store.operations VALUES (20, 'shop-complaints', 'queued', NULL, 'second', NULL, 19, NULL, 'complaints', 'Complaints', 'complaints', 19, NULL, 'f6e58d13-d655-458c-b4fe-069320792e7c', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798773842916, 2, 1798773842916, 1798773842916);
INSERT INTO released_store.operations VALUES (21, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'complaints', 'Complaints', 'complaints', 21, NULL, '0359d66f-2ca8-48aa-b550-7fc5fd73f0ce', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773842922, 1798773842922);
INSERT INTO released_store.operations VALUES (22, 'shop-complaints', 'queued', NULL, 'third', NULL, 21, NULL, 'complaints', 'Complaints', 'complaints', 21, NULL, '6aa9afb6-8be0-488b-b552-0a53cf007ef9', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798773842922, 2, 1798773842922, 1798773842922);
INSERT INTO released_store.operations VALUES (23, 'sync-customers', 'completed', NULL, '00001', 1, NULL, NULL, NULL, NULL, NULL, 23, NULL, '16cb02c7-ef44-406c-87f2-9512b3b8d69e', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773842990);
INSERT INTO released_store.operations VALUES (24, 'sync-customers', 'completed', NULL, '00002', 1, NULL, NULL, NULL, NULL, NULL, 24, NULL, '482aabf9-981e-47f7-9b82-754b6a427783', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (25, 'sync-customers', 'completed', NULL, '00003', 1, NULL, NULL, NULL, NULL, NULL, 25, NULL, 'b0d37792-f6f7-40ab-9498-ff20caeae66b', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (26, 'sync-customers', 'completed', NULL, '00004', 1, NULL, NULL, NULL, NULL, NULL, 26, NULL, 'd13e6d59-bc8d-4b69-b45e-c66b275d8f80', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (27, 'sync-customers', 'completed', NULL, '00005', 1, NULL, NULL, NULL, NULL, NULL, 27, NULL, '4a177c0e-cac0-4acd-a08c-3fa12260b575', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (28, 'sync-customers', 'completed', NULL, '00006', 1, NULL, NULL, NULL, NULL, NULL, 28, NULL, 'f146abc0-3959-42dd-b805-8131b15ece20', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (29, 'sync-customers', 'completed', NULL, '00007', 1, NULL, NULL, NULL, NULL, NULL, 29, NULL, '76a41f1b-9227-4bec-aaac-b72a441adcb9', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (30, 'sync-customers', 'completed', NULL, '00008', 1, NULL, NULL, NULL, NULL, NULL, 30, NULL, '33317ba2-741e-48a2-b34a-61904ff51037', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (31, 'sync-customers', 'completed', NULL, '00009', 1, NULL, NULL, NULL, NULL, NULL, 31, NULL, 'e65309fe-0f2f-4d7f-ac1d-57fc6df36831', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (32, 'sync-customers', 'completed', NULL, '00010', 1, NULL, NULL, NULL, NULL, NULL, 32, NULL, 'd3697306-f0dd-496b-b6e9-d50b7f49f43a', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842954, 1798773843009);
INSERT INTO released_store.operations VALUES (33, 'sync-customers', 'completed', NULL, '00011', 1, NULL, NULL, NULL, NULL, NULL, 33, NULL, '0cb0afc1-a388-4e4b-9fec-988734436637', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843035);
INSERT INTO released_store.operations VALUES (34, 'sync-customers', 'completed', NULL, '00012', 1, NULL, NULL, NULL, NULL, NULL, 34, NULL, 'ee5017da-5c25-4fb8-bb49-08561522746d', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (35, 'sync-customers', 'clarification', 'target-refused', '00013', 1, NULL, NULL, NULL, NULL, NULL, 35, 5, '9fb23ebe-6793-4fed-8754-0ea679f14a23', 1, 0, 0, 1, 0, 1, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (36, 'sync-customers', 'completed', NULL, '00014', 1, NULL, NULL, NULL, NULL, NULL, 36, NULL, 'b6535e3e-c344-4775-bf3b-d3b9ca21ef54', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (37, 'sync-customers', 'completed', NULL, '00015', 1, NULL, NULL, NULL, NULL, NULL, 37, NULL, '69b1913b-7ba2-4f60-83ea-9f4e82fa8575', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (38, 'sync-customers', 'completed', NULL, '00016', 1, NULL, NULL, NULL, NULL, NULL, 38, NULL, 'f72a9d19-4d47-4f69-a60b-b1ebf8f69a1d', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (39, 'sync-customers', 'completed', NULL, '00017', 1, NULL, NULL, NULL, NULL, NULL, 39, NULL, 'da0c5467-593b-461b-8bc2-81ff179c64e3', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (40, 'sync-customers', 'completed', NULL, '00018', 1, NULL, NULL, NULL, NULL, NULL, 40, NULL, 'a7337bd2-858e-4403-a72e-a6d9d1e99963', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (41, 'sync-customers', 'completed', NULL, '00019', 1, NULL, NULL, NULL, NULL, NULL, 41, NULL, '20644b65-1e38-4976-9da2-84325290d8d7', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (42, 'sync-customers', 'completed', NULL, '00020', 1, NULL, NULL, NULL, NULL, NULL, 42, NULL, '726ded47-30c2-4ea3-b368-d89c22160ed0', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773842990, 1798773843051);
INSERT INTO released_store.operations VALUES (43, 'sync-customers', 'completed', NULL, '00021', 1, NULL, NULL, NULL, NULL, NULL, 43, NULL, '7f03cc7e-1a72-4b73-87b8-342383a060a7', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773843035, 1798773843071);
INSERT INTO released_store.operations VALUES (44, 'sync-customers', 'completed', NULL, '00022', 1, NULL, NULL, NULL, NULL, NULL, 44, NULL, 'd386f951-2452-4ec2-bd56-db86cf3da085', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773843035, 1798773843080);
INSERT INTO released_store.operations VALUES (45, 'sync-customers', 'completed', NULL, '00023', 1, NULL, NULL, NULL, NULL, NULL, 45, NULL, 'cbf1fc20-f39b-4bf2-9e5f-a089dfc9ba0c', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773843035, 1798773843080);
INSERT INTO released_store.operations VALUES (46, 'sync-customers', 'completed', NULL, '00024', 1, NULL, NULL, NULL, NULL, NULL, 46, NULL, '89042ce1-9d44-4194-8eea-3d8aba484236', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773843035, 1798773843080);
INSERT INTO released_store.operations VALUES (47, 'sync-customers', 'completed', NULL, '00025', 1, NULL, NULL, NULL, NULL, NULL, 47, NULL, '11e389d6-6dcf-4720-a478-494d794c5305', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 2, 1798773843035, 1798773843085);
INSERT INTO released_store.operations VALUES (48, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 48, NULL, '9d8f7662-931a-42f3-83f6-b028b7d03e06', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843117, 1798773843117);
INSERT INTO released_store.operations VALUES (51, 'sync-customers', 'running', NULL, '00008', 2, NULL, NULL, NULL, NULL, NULL, 51, NULL, '7a1c7b24-fd83-48aa-87e6-ac5b8fcf0bbe', 1, 0, 0, 1, 0, 1, NULL, NULL, NULL, 2, 1798773843124, 1798773843124);
INSERT INTO released_store.operations VALUES (52, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 52, NULL, 'f0284822-54a4-45c1-af82-faae5e8a8c62', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843132, 1798773843132);
INSERT INTO released_store.operations VALUES (49, 'shop-orders', 'retrying', NULL, '301', NULL, 48, NULL, 'orders', 'Orders', 'orders', 48, NULL, '83de93a5-f514-4237-87a0-b0f0c512231e', 1, 1, 0, 0, 0, 1, 53, 'retry', 1798773863132, 2, 1798773843117, 1798773843132);
INSERT INTO released_store.operations VALUES (50, 'sync-customers', 'retrying', NULL, '00007', 2, NULL, NULL, NULL, NULL, NULL, 50, NULL, 'd0f06919-7fd5-44b9-be2a-6448f14e834f', 1, 1, 0, 1, 0, 1, NULL, 'manual', 1798773863143, 2, 1798773843124, 1798773843143);
INSERT INTO released_store.operations VALUES (54, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 54, NULL, '80c69e2e-009c-4167-ab9c-cbc7e476023e', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843150, 1798773843150);
INSERT INTO released_store.operations VALUES (55, 'shop-orders', 'queued', NULL, '301', NULL, 54, NULL, 'orders', 'Orders', 'orders', 54, NULL, 'ed95ba39-3372-473d-9ed8-900a1e2189fc', 0, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843150, 1798773843150);
INSERT INTO released_store.operations VALUES (53, 'shop-orders', 'queued', NULL, '301', NULL, 52, NULL, 'orders', 'Orders', 'orders', 52, NULL, 'a6aec75a-2c15-4e4d-a9c5-2fcd0eab55ad', 0, 0, 0, 0, 0, 1, 55, NULL, NULL, 2, 1798773843132, 1798773843132);
INSERT INTO released_store.operations VALUES (56, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 56, NULL, 'a5620629-f8fc-4b6c-ae5c-1cd8e1a379e8', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843156, 1798773843156);
INSERT INTO released_store.operations VALUES (58, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 58, NULL, '615d968c-1ab0-4961-8276-fcec5652cd86', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843166, 1798773843166);
INSERT INTO released_store.operations VALUES (57, 'shop-orders', 'running', NULL, '401', NULL, 56, NULL, 'orders', 'Orders', 'orders', 56, NULL, 'cce5c5cf-eaa9-4c9e-ab63-bf701296d617', 1, 0, 0, 0, 0, 1, 59, NULL, NULL, 2, 1798773843156, 1798773843156);
INSERT INTO released_store.operations VALUES (60, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 60, NULL, '7b020ccf-7711-4231-99a5-fa72efdb4751', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843173, 1798773843173);
INSERT INTO released_store.operations VALUES (61, 'shop-orders', 'queued', NULL, '401', NULL, 60, NULL, 'orders', 'Orders', 'orders', 60, NULL, '2f20fa25-da66-471c-bc47-016e299be176', 0, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843173, 1798773843173);
INSERT INTO released_store.operations VALUES (59, 'shop-orders', 'queued', NULL, '401', NULL, 58, NULL, 'orders', 'Orders', 'orders', 58, NULL, '65c58f04-bdab-41f8-8160-f4cdf74b45bb', 0, 0, 0, 0, 0, 1, 61, NULL, NULL, 2, 1798773843166, 1798773843166);
INSERT INTO released_store.operations VALUES (62, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 62, NULL, 'cc1e020b-fa54-4373-b79b-efd4adb4d186', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843189, 1798773843189);
INSERT INTO released_store.operations VALUES (63, 'shop-orders', 'running', NULL, '501', NULL, 62, NULL, 'orders', 'Orders', 'orders', 62, NULL, '0fe55825-10f0-4a93-803a-3df5d150884e', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843189, 1798773843189);
INSERT INTO released_store.operations VALUES (64, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 64, NULL, '80f58111-c013-4a81-b766-c0eaf1ae4a59', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843199, 1798773843199);
INSERT INTO released_store.operations VALUES (65, 'shop-orders', 'running', NULL, '503', NULL, 64, NULL, 'orders', 'Orders', 'orders', 64, NULL, 'aef682b3-c2ee-40f0-94a2-a1249513f4ef', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843199, 1798773843199);
INSERT INTO released_store.operations VALUES (66, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 66, NULL, 'ee813b23-4129-48b5-9d23-7142e34d4e70', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843226, 1798773843226);
INSERT INTO released_store.operations VALUES (67, 'shop-orders', 'running', NULL, '505', NULL, 66, NULL, 'orders', 'Orders', 'orders', 66, NULL, '28927b18-f343-48d8-bbb8-843b5205bfd4', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843226, 1798773843226);
INSERT INTO released_store.operations VALUES (68, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 68, NULL, 'bdcd21b8-efe6-4f37-830d-119ac6b974cd', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843236, 1798773843236);
INSERT INTO released_store.operations VALUES (69, 'shop-orders', 'running', NULL, '507', NULL, 68, NULL, 'orders', 'Orders', 'orders', 68, NULL, '57541ebc-881f-4bf8-8747-09a99c3008ad', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843236, 1798773843236);
INSERT INTO released_store.operations VALUES (70, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 70, NULL, '3177ad31-17dd-4acf-8b3a-f6e5631de759', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843248, 1798773843248);
INSERT INTO released_store.operations VALUES (71, 'shop-orders', 'running', NULL, '509', NULL, 70, NULL, 'orders', 'Orders', 'orders', 70, NULL, '33537454-554b-4b21-ac5b-638200190a8e', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843248, 1798773843248);
INSERT INTO released_store.operations VALUES (72, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 72, NULL, 'd50bb607-39df-4855-adc2-0a808487da9c', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843256, 1798773843256);
INSERT INTO released_store.operations VALUES (73, 'shop-orders', 'running', NULL, '511', NULL, 72, NULL, 'orders', 'Orders', 'orders', 72, NULL, '59b14a62-5e4f-4035-9928-a91116f24ef3', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843256, 1798773843256);
INSERT INTO released_store.operations VALUES (74, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 74, NULL, '73e6e19a-8581-46ff-ad92-88dc87f21775', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843263, 1798773843263);
INSERT INTO released_store.operations VALUES (75, 'shop-orders', 'running', NULL, '513', NULL, 74, NULL, 'orders', 'Orders', 'orders', 74, NULL, '7903a46e-b209-458e-9478-71383478016e', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843263, 1798773843263);
INSERT INTO released_store.operations VALUES (76, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 76, NULL, 'c7a2a4a2-476a-4556-848a-8f9e4baa5618', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843272, 1798773843272);
INSERT INTO released_store.operations VALUES (77, 'shop-orders', 'running', NULL, '515', NULL, 76, NULL, 'orders', 'Orders', 'orders', 76, NULL, 'bc0ebdc8-69ef-48c1-b723-89ef939de6f1', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843272, 1798773843272);
INSERT INTO released_store.operations VALUES (78, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 78, NULL, 'a581700d-5613-4c6a-af83-c19cefbcdf87', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843283, 1798773843283);
INSERT INTO released_store.operations VALUES (79, 'shop-orders', 'running', NULL, '517', NULL, 78, NULL, 'orders', 'Orders', 'orders', 78, NULL, '1818ae84-373e-4cc4-b1e0-82292efb81cc', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 2, 1798773843283, 1798773843283);
INSERT INTO released_store.operations VALUES (80, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 80, NULL, '1a55a2bc-2a00-46c3-ba7a-8e79854ec202', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843294, 1798773843294);
INSERT INTO released_store.operations VALUES (81, 'shop-orders', 'queued', NULL, '519', NULL, 80, NULL, 'orders', 'Orders', 'orders', 80, NULL, 'edb1fd80-8113-4d09-a504-0142677a0f02', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798773843294, 2, 1798773843294, 1798773843294);
INSERT INTO released_store.operations VALUES (82, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 82, NULL, 'e3fa3612-1419-413a-b02d-ac1919047d9f', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843300, 1798773843300);
INSERT INTO released_store.operations VALUES (83, 'shop-orders', 'queued', NULL, '521', NULL, 82, NULL, 'orders', 'Orders', 'orders', 82, NULL, '81ab6c74-d466-45bb-924a-dae3c220556d', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798773843300, 2, 1798773843300, 1798773843300);
INSERT INTO released_store.operations VALUES (84, 'shop-dispatch', 'completed', NULL, NULL, NULL, NULL, NULL, 'orders', 'Orders', 'orders', 84, NULL, '118cda9f-12c3-4a48-b35e-29a46c3db9c9', 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, 2, 1798773843305, 1798773843305);
INSERT INTO released_store.operations VALUES (85, 'shop-orders', 'queued', NULL, '523', NULL, 84, NULL, 'orders', 'Orders', 'orders', 84, NULL, '7de4f695-9061-4491-bb1d-1c43d3408b8c', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798773843305, 2, 1798773843305, 1798773843305);
INSERT INTO released_store.queue VALUES ('operations', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-01 03:24:02.26536+00', '2027-01-01 03:24:02.26536+00');
INSERT INTO released_store.routes VALUES ('sync-customers', '{"automation":false,"counts":{"queued":0,"running":1,"retrying":1,"completed":24,"clarification":1,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":1,"retry":0,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,17,9,0,0,0,0,0],"sum":1130},"cursor":{"field":"changedAt","value":"2026-01-25T09:00:00.000Z"},"fired":{},"reading":null,"id":"sync-customers","kind":"route","name":"Customers","policy":{"order":"key","attempts":8,"retryDelay":2000,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798773842627,"askedAt":{"b1f0776e-a016-4055-ba92-fac0ba97948e":1798773845086}}');
INSERT INTO released_store.routes VALUES ('shop-other', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"completed":0,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,0,0,0,0,0,0,0],"sum":0},"cursor":null,"fired":{},"reading":null,"id":"shop-other","kind":"route","name":"Other messages","policy":{"order":"key","attempts":8,"retryDelay":2000,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798773842627}');
INSERT INTO released_store.routes VALUES ('shop-complaints', '{"automation":false,"counts":{"queued":3,"running":0,"retrying":0,"completed":0,"clarification":0,"failed":1,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":4},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,0,0,0,0,0,0,0],"sum":0},"cursor":null,"fired":{},"reading":null,"id":"shop-complaints","kind":"route","name":"Complaints","policy":{"order":"key","attempts":8,"retryDelay":2000,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798773842627}');
INSERT INTO released_store.routes VALUES ('shop-orders', '{"automation":true,"counts":{"queued":9,"running":10,"retrying":1,"completed":2,"clarification":1,"failed":2,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":1,"probe":0,"fresh":3},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,5,1,0,0,0,0,0],"sum":171},"cursor":null,"fired":{},"reading":null,"id":"shop-orders","kind":"route","name":"Orders","policy":{"order":"key","attempts":8,"retryDelay":2000,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798773842627,"askedAt":{"b1f0776e-a016-4055-ba92-fac0ba97948e":1798773845487}}');
INSERT INTO released_store.routes VALUES ('shop-dispatch', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"completed":28,"clarification":1,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,0,0,0,0,0,0,0],"sum":0},"cursor":null,"fired":{},"reading":null,"id":"shop-dispatch","kind":"dispatch","name":"By type","policy":{"order":"none","attempts":8,"retryDelay":2000,"timeout":130000,"concurrency":1000,"rate":null,"outageLimit":21600000},"seenAt":1798773842627}');
INSERT INTO released_store.runs VALUES (1, 'sync-customers', 'completed', '{"type":"full","route":"sync-customers","startedBy":"person","force":false,"trigger":"sync-trigger","id":1,"status":"completed","since":null,"pages":3,"counts":{"queued":0,"running":0,"retrying":0,"completed":24,"clarification":1,"failed":0,"skipped":0},"unchanged":0,"aliveUntil":1798773852939,"startedAt":1798773842939,"endedAt":1798773843085,"cursorBefore":null}');
INSERT INTO released_store.runs VALUES (2, 'sync-customers', 'processing', '{"type":"keys","route":"sync-customers","startedBy":"person","force":false,"keys":["00007","00008"],"trigger":"sync-trigger","id":2,"status":"processing","since":null,"pages":1,"counts":{"queued":0,"running":1,"retrying":1,"completed":0,"clarification":0,"failed":0,"skipped":0},"unchanged":0,"aliveUntil":1798773853109,"startedAt":1798773843109,"endedAt":null,"missingKeys":[]}');
INSERT INTO released_store.snapshots VALUES (1, 'f3581465f2ae47378939dba44c15f211954d199fea13a459676177583e77e966', 1798773842274, '{"id":1,"user":null,"by":"start","createdAt":1798773841894}', '[{"id":"shop-booked","type":"dispatch-result","name":"Booked","settings":{"outcome":"auto","reason":""},"ports":[],"canvas":{"id":"shop-booked","z":"shop","x":1040,"y":120}},{"id":"shop-complaints","type":"dispatch-route","name":"Complaints","settings":{"key":"id","order":"key","attempts":8,"retryDelay":2,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"shop-noted","type":"dispatch-result"},{"id":"shop-service","type":"debug"}],"targets":[]}],"canvas":{"id":"shop-complaints","z":"shop","x":530,"y":185}},{"id":"shop-dispatch","type":"dispatch","name":"By type","settings":{"noMatch":"review","match":"first","mode":"execute","timeout":130,"deliveryId":"header:x-delivery-id","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"rules":[{"id":"orders","name":"Orders","to":"orders","when":[[{"field":"type","op":"eq","value":"order"}]]},{"id":"complaints","name":"Complaints","to":"complaints","when":[[{"field":"type","op":"eq","value":"complaint"}]]},{"id":"other","name":"Everything else","to":"other","when":[]}],"ports":[{"port":0,"output":"orders","wires":[{"id":"shop-orders","type":"dispatch-route"}],"targets":["shop-orders"]},{"port":1,"output":"complaints","wires":[{"id":"shop-complaints","type":"dispatch-route"}],"targets":["shop-complaints"]},{"port":2,"output":"other","wires":[{"id":"shop-other","type":"dispatch-route"}],"targets":["shop-other"]}],"canvas":{"id":"shop-dispatch","z":"shop","x":320,"y":185}},{"id":"shop-noted","type":"dispatch-result","name":"Noted","settings":{"outcome":"auto","reason":""},"ports":[],"canvas":{"id":"shop-noted","z":"shop","x":750,"y":250}},{"id":"shop-orders","type":"dispatch-route","name":"Orders","settings":{"key":"id","order":"key","attempts":8,"retryDelay":2,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"shop-address","type":"change"}],"targets":[]}],"canvas":{"id":"shop-orders","z":"shop","x":510,"y":120}},{"id":"shop-other","type":"dispatch-route","name":"Other messages","settings":{"key":"","order":"key","attempts":8,"retryDelay":2,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"shop-noted","type":"dispatch-result"}],"targets":[]}],"canvas":{"id":"shop-other","z":"shop","x":540,"y":250}}]');
INSERT INTO released_store.snapshots VALUES (2, '6e1e965413edcd20f8d5b7ac49583a454df9ef426cda9e3627a4e334d4ac215d', 1798773842627, '{"id":2,"user":null,"by":"deploy","createdAt":1798773842625}', '[{"id":"shop-booked","type":"dispatch-result","name":"Booked","settings":{"outcome":"auto","reason":""},"ports":[],"canvas":{"id":"shop-booked","z":"shop","x":1040,"y":120}},{"id":"shop-complaints","type":"dispatch-route","name":"Complaints","settings":{"key":"id","order":"key","attempts":8,"retryDelay":2,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"shop-noted","type":"dispatch-result"},{"id":"shop-service","type":"debug"}],"targets":[]}],"canvas":{"id":"shop-complaints","z":"shop","x":530,"y":185}},{"id":"shop-dispatch","type":"dispatch","name":"By type","settings":{"noMatch":"review","match":"first","mode":"execute","timeout":130,"deliveryId":"header:x-delivery-id","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"rules":[{"id":"orders","name":"Orders","to":"orders","when":[[{"field":"type","op":"eq","value":"order"}]]},{"id":"complaints","name":"Complaints","to":"complaints","when":[[{"field":"type","op":"eq","value":"complaint"}]]},{"id":"other","name":"Everything else","to":"other","when":[]}],"ports":[{"port":0,"output":"orders","wires":[{"id":"shop-orders","type":"dispatch-route"}],"targets":["shop-orders"]},{"port":1,"output":"complaints","wires":[{"id":"shop-complaints","type":"dispatch-route"}],"targets":["shop-complaints"]},{"port":2,"output":"other","wires":[{"id":"shop-other","type":"dispatch-route"}],"targets":["shop-other"]}],"canvas":{"id":"shop-dispatch","z":"shop","x":320,"y":185}},{"id":"shop-noted","type":"dispatch-result","name":"Noted","settings":{"outcome":"auto","reason":""},"ports":[],"canvas":{"id":"shop-noted","z":"shop","x":750,"y":250}},{"id":"shop-orders","type":"dispatch-route","name":"Orders","settings":{"key":"id","order":"key","attempts":8,"retryDelay":2,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"shop-address","type":"change"}],"targets":[]}],"canvas":{"id":"shop-orders","z":"shop","x":510,"y":120}},{"id":"shop-other","type":"dispatch-route","name":"Other messages","settings":{"key":"","order":"key","attempts":8,"retryDelay":2,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"shop-noted","type":"dispatch-result"}],"targets":[]}],"canvas":{"id":"shop-other","z":"shop","x":540,"y":250}},{"id":"sync-customers","type":"dispatch-route","name":"Customers","settings":{"key":"number","order":"key","attempts":8,"retryDelay":2,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"sync-address","type":"change"}],"targets":[]}],"canvas":{"id":"sync-customers","z":"sync","x":150,"y":240}},{"id":"sync-saved","type":"dispatch-result","name":"Saved","settings":{"outcome":"auto","reason":""},"ports":[],"canvas":{"id":"sync-saved","z":"sync","x":710,"y":240}},{"id":"sync-trigger","type":"dispatch-trigger","name":"Changes in CRM","settings":{"schedule":"*/15 * * * *","timezone":"","runType":"incremental","changeFilter":"changedAt","overlap":60,"timeout":130},"ports":[{"port":0,"wires":[{"id":"sync-query","type":"change"}],"targets":["sync-customers"]}],"canvas":{"id":"sync-trigger","z":"sync","x":150,"y":120}}]');
INSERT INTO released_store.tallies VALUES (29979564, 'shop-orders', 'clarification', 1);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-orders', 'failed', 2);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-orders', 'completed', 2);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-dispatch', 'clarification', 1);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-complaints', 'failed', 1);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-complaints', 'queued', 3);
INSERT INTO released_store.tallies VALUES (29979564, 'sync-customers', 'clarification', 1);
INSERT INTO released_store.tallies VALUES (29979564, 'sync-customers', 'queued', 0);
INSERT INTO released_store.tallies VALUES (29979564, 'sync-customers', 'completed', 24);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-orders', 'retrying', 1);
INSERT INTO released_store.tallies VALUES (29979564, 'sync-customers', 'running', 1);
INSERT INTO released_store.tallies VALUES (29979564, 'sync-customers', 'retrying', 1);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-orders', 'running', 10);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-dispatch', 'completed', 28);
INSERT INTO released_store.tallies VALUES (29979564, 'shop-orders', 'queued', 9);
INSERT INTO released_store.totals VALUES (1, '{"id":1,"ids":{"snapshots":2,"operations":85,"cases":5,"runs":2},"waiting":25,"clock":1798773843305,"sweep":{"operation":0,"run":0,"awaited":0}}');
INSERT INTO released_store.version VALUES (48, NULL, '2027-01-01 03:24:02.277989+00', NULL, NULL, NULL);
SELECT pg_catalog.setval('released_store.job_lanes_priority_seq', 4, true);
ALTER TABLE ONLY released_store.attempts
    ADD CONSTRAINT attempts_key PRIMARY KEY (operation, number);
ALTER TABLE ONLY released_store.bam
    ADD CONSTRAINT bam_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.bodies
    ADD CONSTRAINT bodies_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.bulks
    ADD CONSTRAINT bulks_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.cases
    ADD CONSTRAINT cases_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.deliveries
    ADD CONSTRAINT deliveries_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.drafts
    ADD CONSTRAINT drafts_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY released_store.job_common
    ADD CONSTRAINT job_common_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY released_store.job_dependency
    ADD CONSTRAINT job_dependency_pkey PRIMARY KEY (child_name, child_id, parent_name, parent_id);
ALTER TABLE ONLY released_store.job_lanes
    ADD CONSTRAINT job_lanes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.leftovers
    ADD CONSTRAINT leftovers_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.lines
    ADD CONSTRAINT lines_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);
ALTER TABLE ONLY released_store.operations
    ADD CONSTRAINT operations_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY released_store.queue_stats
    ADD CONSTRAINT queue_stats_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY released_store.queue_stats_20270101
    ADD CONSTRAINT queue_stats_20270101_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY released_store.queue_stats_20270102
    ADD CONSTRAINT queue_stats_20270102_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY released_store.routes
    ADD CONSTRAINT routes_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.runs
    ADD CONSTRAINT runs_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name, key);
ALTER TABLE ONLY released_store.snapshots
    ADD CONSTRAINT snapshots_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (event, name);
ALTER TABLE ONLY released_store.tallies
    ADD CONSTRAINT tallies_key PRIMARY KEY (minute, route, status);
ALTER TABLE ONLY released_store.tickets
    ADD CONSTRAINT tickets_key PRIMARY KEY (route, lane, "dueAt", operation);
ALTER TABLE ONLY released_store.totals
    ADD CONSTRAINT totals_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);
ALTER TABLE ONLY released_store.warning
    ADD CONSTRAINT warning_pkey PRIMARY KEY (id);
CREATE INDEX "cases_by_causeGroup" ON released_store.cases USING btree ("causeGroup", id);
CREATE INDEX cases_by_key ON released_store.cases USING btree (key, id);
CREATE INDEX cases_by_operation ON released_store.cases USING btree (operation, id);
CREATE INDEX cases_by_status ON released_store.cases USING btree (status, id);
CREATE INDEX deliveries_by_operation ON released_store.deliveries USING btree (operation);
CREATE UNIQUE INDEX job_common_i1 ON released_store.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::released_store.job_state) AND (policy = 'short'::text));
CREATE INDEX job_common_i10 ON released_store.job_common USING btree (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE ((state < 'active'::released_store.job_state) AND (NOT blocked) AND (policy = 'key_strict_fifo'::text));
CREATE INDEX job_common_i11 ON released_store.job_common USING btree (name, priority DESC, created_on, start_after) WHERE ((state < 'active'::released_store.job_state) AND (NOT blocked));
CREATE INDEX job_common_i12 ON released_store.job_common USING btree (source_root_id) WHERE (source_root_id IS NOT NULL);
CREATE UNIQUE INDEX job_common_i13 ON released_store.job_common USING btree (name, singleton_key) WHERE ((state = 'created'::released_store.job_state) AND upsert_by_key);
CREATE INDEX job_common_i14 ON released_store.job_common USING btree (name, state, blocked, start_after) WHERE (state = ANY (ARRAY['created'::released_store.job_state, 'retry'::released_store.job_state, 'active'::released_store.job_state, 'failed'::released_store.job_state]));
CREATE INDEX job_common_i15 ON released_store.job_common USING btree (name, created_on);
CREATE INDEX job_common_i16 ON released_store.job_common USING btree (name, completed_on) WHERE (completed_on IS NOT NULL);
CREATE INDEX job_common_i17 ON released_store.job_common USING btree (name, singleton_key, created_on) WHERE ((state < 'active'::released_store.job_state) AND (singleton_key IS NOT NULL));
CREATE UNIQUE INDEX job_common_i2 ON released_store.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::released_store.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX job_common_i3 ON released_store.job_common USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::released_store.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX job_common_i4 ON released_store.job_common USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::released_store.job_state) AND (singleton_on IS NOT NULL));
CREATE UNIQUE INDEX job_common_i6 ON released_store.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::released_store.job_state) AND (policy = 'exclusive'::text));
CREATE INDEX job_common_i7 ON released_store.job_common USING btree (name, group_id) WHERE ((state = 'active'::released_store.job_state) AND (group_id IS NOT NULL));
CREATE UNIQUE INDEX job_common_i8 ON released_store.job_common USING btree (name, singleton_key) WHERE ((state = ANY (ARRAY['active'::released_store.job_state, 'retry'::released_store.job_state, 'failed'::released_store.job_state])) AND (policy = 'key_strict_fifo'::text));
CREATE INDEX job_common_i9 ON released_store.job_common USING btree (name, id) WHERE (blocking AND (state = 'completed'::released_store.job_state));
CREATE INDEX job_dep_parent_idx ON released_store.job_dependency USING btree (parent_name, parent_id);
CREATE INDEX "leftovers_by_endedAt" ON released_store.leftovers USING btree ("endedAt") WHERE ("endedAt" IS NOT NULL);
CREATE INDEX "leftovers_by_waitsFor" ON released_store.leftovers USING btree ("waitsFor") WHERE ("waitsFor" IS NOT NULL);
CREATE INDEX "operations_by_createdAt" ON released_store.operations USING btree ("createdAt", id);
CREATE INDEX operations_by_key ON released_store.operations USING btree (key, id) WHERE (key IS NOT NULL);
CREATE INDEX operations_by_origin ON released_store.operations USING btree (origin, id) WHERE (origin IS NOT NULL);
CREATE INDEX operations_by_parent ON released_store.operations USING btree (parent, id) WHERE (parent IS NOT NULL);
CREATE INDEX operations_by_route ON released_store.operations USING btree (route, id);
CREATE INDEX operations_by_run ON released_store.operations USING btree (run, id) WHERE (run IS NOT NULL);
CREATE INDEX operations_by_status ON released_store.operations USING btree (status, route, id) WHERE (status <> 'completed'::text);
CREATE INDEX queue_stats_i1 ON ONLY released_store.queue_stats USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX queue_stats_20270101_name_captured_on_deferred_count_queued_idx ON released_store.queue_stats_20270101 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX queue_stats_20270102_name_captured_on_deferred_count_queued_idx ON released_store.queue_stats_20270102 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX runs_by_route ON released_store.runs USING btree (route, id);
CREATE INDEX runs_by_status ON released_store.runs USING btree (status, id);
CREATE INDEX snapshots_by_digest ON released_store.snapshots USING btree (digest, id);
CREATE INDEX warning_i1 ON released_store.warning USING btree (created_on DESC);
ALTER INDEX released_store.job_pkey ATTACH PARTITION released_store.job_common_pkey;
ALTER INDEX released_store.queue_stats_i1 ATTACH PARTITION released_store.queue_stats_20270101_name_captured_on_deferred_count_queued_idx;
ALTER INDEX released_store.queue_stats_pkey ATTACH PARTITION released_store.queue_stats_20270101_pkey;
ALTER INDEX released_store.queue_stats_i1 ATTACH PARTITION released_store.queue_stats_20270102_name_captured_on_deferred_count_queued_idx;
ALTER INDEX released_store.queue_stats_pkey ATTACH PARTITION released_store.queue_stats_20270102_pkey;
CREATE TRIGGER job_in_due_order BEFORE INSERT ON released_store.job FOR EACH ROW EXECUTE FUNCTION released_store.job_in_due_order();
ALTER TABLE ONLY released_store.job_common
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES released_store.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY released_store.job_common
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES released_store.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY released_store.queue
    ADD CONSTRAINT queue_dead_letter_fkey FOREIGN KEY (dead_letter) REFERENCES released_store.queue(name);
ALTER TABLE ONLY released_store.schedule
    ADD CONSTRAINT schedule_name_fkey FOREIGN KEY (name) REFERENCES released_store.queue(name) ON DELETE CASCADE;
ALTER TABLE ONLY released_store.subscription
    ADD CONSTRAINT subscription_name_fkey FOREIGN KEY (name) REFERENCES released_store.queue(name) ON DELETE CASCADE;
