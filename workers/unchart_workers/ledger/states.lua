-- The keys, and the moves between states. The other files add operations to `ops`.
--
--   entry:ID        hash  a job or a batch
--   queue:LANE      zset  queued jobs, by the time they came
--   list:OWNER      zset  an owner's jobs, in id order
--   done:BATCH      zset  a batch's finished jobs, in the order they finished
--   once:KEY        text  the id and fingerprint that an idempotency key stands for
--   expiry, hooks   zset  finished entries, by when they go and when their webhook is due
--   trash           hash  deleted jobs whose blobs remain, with their number of attempts
--   workers         zset  workers, by the end of their lease
--   slots           hash  how many processes each worker offers
--   ready           set   workers that have a process with its models loaded
--   claims:WORKER   hash  what each process of a worker is running
--   long            set   the processes that are running a long job
--   lingering       zset  idle processes that wait for a nudge, by when they give up
--   nudge:PROCESS   list  tells a lingering process to claim again
--   metrics         hash  counters

local ops = {}
local call = redis.call
local LANES = {'single', 'single_long', 'batch', 'batch_long'}

local function key(...)
  return PREFIX .. table.concat({...}, ':')
end

local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function read(id)
  local flat = call('HGETALL', key('entry', id))
  if #flat == 0 then return nil end
  local entry = {id = id}
  for i = 1, #flat, 2 do entry[flat[i]] = flat[i + 1] end
  return entry
end

local function write(entry, fields)
  local flat = {}
  for name, value in pairs(fields) do
    entry[name] = value
    flat[#flat + 1] = name
    flat[#flat + 1] = value
  end
  call('HSET', key('entry', entry.id), unpack(flat))
end

-- A batch holds the spec that its jobs share.
local function with_spec(job)
  if job.batch then job.spec = call('HGET', key('entry', job.batch), 'spec') end
  return job
end

local function is_live(job)
  return job.status == 'queued' or job.status == 'running'
end

local function is_running(job, attempt)
  return job ~= nil and job.status == 'running' and tonumber(job.attempts) == attempt
end

local function set_status(job, status)
  if job.batch then
    call('HINCRBY', key('entry', job.batch), job.status, -1)
    call('HINCRBY', key('entry', job.batch), status, 1)
  end
  write(job, {status = status})
end

local function enqueue(job)
  call('ZADD', key('queue', job.lane), tonumber(string.sub(job.id, 1, 12), 16), job.id)
end

-- A single job or a whole batch has ended.
local function close(entry)
  call('ZADD', key('expiry'), now + entry.keep, entry.id)
  if entry.webhook then call('ZADD', key('hooks'), now, entry.id) end
end

local function finish(job, status, code)
  call('ZREM', key('queue', job.lane), job.id)
  set_status(job, status)
  write(job, {finished = now})
  call('HINCRBY', key('metrics'), table.concat({'jobs', job.kind, status, code or ''}, '|'), 1)
  call('PUBLISH', key('finished'), job.id)
  if not job.batch then return close(job) end

  local done = call('ZCARD', key('done', job.batch)) + 1
  call('ZADD', key('done', job.batch), done, job.id)
  if done == tonumber(call('HGET', key('entry', job.batch), 'size')) then
    local batch = read(job.batch)
    write(batch, {finished = now})
    call('PUBLISH', key('finished'), batch.id)
    close(batch)
  end
end

local function fail(job, problem)
  write(job, {error = problem})
  finish(job, 'failed', cjson.decode(problem).code)
end

local function depth(lanes)
  local total = 0
  for _, lane in ipairs(lanes) do total = total + call('ZCARD', key('queue', lane)) end
  return total
end

local function all_slots()
  local total = 0
  for _, count in ipairs(call('HVALS', key('slots'))) do total = total + count end
  return total
end

-- How many more Celery messages it takes for `wanted` processes to look at the queue.
local function wakes(wanted)
  return math.max(0, wanted - call('LLEN', key('wake')))
end

-- Nudges up to `wanted` lingering processes, and returns how many more are wanted.
local function nudge(wanted)
  while wanted > 0 do
    local process, deadline = unpack(call('ZPOPMAX', key('lingering')))
    if not process then break end
    if tonumber(deadline) > now then
      call('RPUSH', key('nudge', process), 1)
      call('PEXPIREAT', key('nudge', process), deadline)
      wanted = wanted - 1
    end
  end
  return wanted
end
