-- The keys, and the moves between states. The other files add operations to `ops`.
--
--   store             text  the id of the store that this Redis is the index of
--   entry:ID          hash  a job or a batch
--   unsaved           zset  entries whose latest revision has no card in the store yet, by since when
--   queue:LANE:OWNER  zset  queued jobs, by the time they came
--   waiting           zset  owners that may have queued jobs, by their last turn
--   turns             hash  each owner's last turn
--   list:OWNER        zset  an owner's jobs, in id order
--   batches:OWNER     zset  the same for batches
--   done:BATCH        zset  a batch's finished jobs, in the order they finished
--   once:KEY          text  the id that an idempotency key stands for
--   expiry            zset  finished entries, by when they go
--   hooks:OWNER       zset  finished entries, by when their webhook is due
--   hooked            set   owners that may have webhooks to be sent
--   trash             hash  deleted entries whose blobs remain, with what names those
--   workers           zset  workers, by the end of their lease
--   slots             hash  how many processes each worker offers
--   ready             set   workers that have a process with its models loaded
--   claims:WORKER     hash  what each process of a worker is running
--   long              set   the processes that are running a long job
--   lingering         zset  idle processes that wait for a nudge, by when they give up
--   nudge:PROCESS     list  tells a lingering process to claim again
--   metrics           hash  counters

local ops = {}
local call = redis.call
local LANES = {'errand', 'single', 'single_long', 'batch', 'batch_long', 'part'}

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

-- Marks a change that must outlive Redis. An errand need not.
local function revise(entry)
  if entry.errand then return end
  entry.revision = call('HINCRBY', key('entry', entry.id), 'revision', 1)
  call('ZADD', key('unsaved'), 'NX', now, entry.id)
end

local function members(batch)
  local ids = {}
  for index = 0, batch.size - 1 do ids[index + 1] = batch.id .. string.format('%04x', index) end
  return ids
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
  call('ZADD', key('queue', job.lane, job.owner), tonumber(string.sub(job.id, 1, 12), 16), job.id)
  call('ZADD', key('waiting'), 'NX', call('HGET', key('turns'), job.owner) or 0, job.owner)
end

-- What follows the end of a single job or a whole batch.
local function schedule(entry)
  call('ZADD', key('expiry'), entry.finished + entry.keep, entry.id)
  if entry.webhook and not entry.notified then
    call('ZADD', key('hooks', entry.owner), entry.retry_at or now, entry.id)
    call('SADD', key('hooked'), entry.owner)
  end
end

local function count_ending(job)
  call('HINCRBY', key('metrics'), table.concat({'jobs', job.kind, job.status, job.code or ''}, '|'), 1)
end

local function announce(id)
  call('PUBLISH', key('finished'), id)
end

local function close_if_done(batch_id)
  if call('ZCARD', key('done', batch_id)) < tonumber(call('HGET', key('entry', batch_id), 'size')) then return end
  local batch = read(batch_id)
  if not batch.finished then
    write(batch, {finished = now})
    revise(batch)
    announce(batch.id)
  end
  schedule(batch)
end

local function finish(job, status, code)
  call('ZREM', key('queue', job.lane, job.owner), job.id)
  set_status(job, status)
  write(job, {finished = now, code = code})
  revise(job)
  count_ending(job)
  if not job.record or job.errand then announce(job.id) end  -- else once its worker has saved the card
  if not job.batch then return schedule(job) end

  write(job, {place = (call('ZRANGE', key('done', job.batch), -1, -1, 'WITHSCORES')[2] or 0) + 1})
  call('ZADD', key('done', job.batch), job.place, job.id)
  close_if_done(job.batch)
end

local function fail(job, problem)
  write(job, {error = problem})
  finish(job, 'failed', cjson.decode(problem).code)
end

-- The number of queued jobs of one owner, or of all.
local function depth(lanes, owner)
  local total = 0
  for _, each in ipairs(owner and {owner} or call('ZRANGE', key('waiting'), 0, -1)) do
    for _, lane in ipairs(lanes) do total = total + call('ZCARD', key('queue', lane, each)) end
  end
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
