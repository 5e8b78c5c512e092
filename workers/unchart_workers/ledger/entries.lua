-- What the gateway does for callers: submit, read, list, cancel and delete.

local function owned(args)
  local entry = read(args.id)
  if entry and (args.owner == nil or entry.owner == args.owner) then return entry end
end

-- Whether a submission would be new, a replay or refused. Each owner's single jobs and batches fill separate queues.
function ops.admit(args)
  local earlier = args.once and call('GET', key('once', args.once))
  if earlier then
    local same = call('HGET', key('entry', earlier), 'fingerprint') == args.fingerprint
    return {verdict = same and 'known' or 'conflict', id = earlier}
  end
  local queued = depth({args.lanes, args.lanes .. '_long'}, args.owner)
  return {verdict = queued + args.count > args.max_queued and 'full' or 'new', id = args.id}
end

local function create_job(id, args, file, fields)
  local job = {id = id}
  fields.owner, fields.kind, fields.status = args.owner, args.kind, 'queued'
  fields.filename, fields.url, fields.lane = file.filename, file.url, args.lanes .. (file.long and '_long' or '')
  fields.errand = (args.lanes == 'errand' or args.lanes == 'part') and 1 or nil
  write(job, fields)
  revise(job)
  if not job.errand then call('ZADD', key('list', args.owner), 0, id) end
  if file.error then fail(job, file.error) else enqueue(job) end
end

function ops.submit(args)
  if read(args.id) then return {verdict = 'known', id = args.id} end
  local answer = ops.admit(args)
  if answer.verdict ~= 'new' then return answer end

  local shared = {
    spec = args.spec, keep = args.keep, webhook = args.webhook, once = args.once, fingerprint = args.fingerprint,
  }
  if args.lanes ~= 'batch' then
    create_job(args.id, args, args.files[1], shared)
  else
    local batch = {id = args.id}
    shared.owner, shared.kind, shared.size, shared.queued = args.owner, 'batch', args.count, args.count
    write(batch, shared)
    revise(batch)
    call('ZADD', key('batches', args.owner), 0, args.id)
    for i, id in ipairs(members(batch)) do create_job(id, args, args.files[i], {batch = args.id}) end
  end
  if args.once then call('SET', key('once', args.once), args.id) end
  answer.entry = read(args.id)
  answer.wakes = wakes(nudge(math.min(args.count, all_slots())))
  return answer
end

function ops.get(args)
  local entry = owned(args)
  return entry and with_spec(entry)
end

local function is_wanted(id, args)
  local status, confidence = unpack(call('HMGET', key('entry', id), 'status', 'confidence'))
  if args.status and status ~= args.status then return false end
  return not args.max_confidence or (confidence and tonumber(confidence) <= args.max_confidence)
end

-- Looks at up to `scan` jobs, so that a rare filter does not hold Redis up. `last` is where to go on, if anywhere.
function ops.list(args)
  local newest, oldest = args.batch and args.batch .. 'g' or 'g', args.batch and '(' .. args.batch or '-'
  if args.before and args.before < newest then newest = args.before end
  local ids = call('ZREVRANGEBYLEX', key('list', args.owner), '(' .. newest, oldest, 'LIMIT', 0, args.scan)
  local jobs = {}
  for _, id in ipairs(ids) do
    if is_wanted(id, args) then
      jobs[#jobs + 1] = read(id)
      jobs[#jobs].spec = nil
      if #jobs == args.limit then return {jobs = jobs} end
    end
  end
  return {jobs = jobs, last = ids[args.scan]}
end

function ops.batches(args)
  local start = args.before and '(' .. args.before or '+'
  local batches = call('ZREVRANGEBYLEX', key('batches', args.owner), start, '-', 'LIMIT', 0, args.limit)
  for i, id in ipairs(batches) do
    batches[i] = read(id)
    batches[i].spec = nil
  end
  return batches
end

-- Makes an edit the job's result, unless another came after the one that it was made from. Safe to repeat.
function ops.correct(args)
  local job = owned(args)
  if not job or job.edit == args.edit then return job ~= nil end
  if job.edit ~= args.replaces then return false end
  set_status(job, 'succeeded')
  call('HDEL', key('entry', job.id), 'confidence')
  write(job, {edit = args.edit, charts = args.charts, confidence = args.confidence})
  revise(job)
  return true
end

-- A deleted job keeps its place in `done`, so that it still serves as a cursor.
function ops.finished(args)
  local start = 0
  if args.after then
    start = call('ZSCORE', key('done', args.id), args.after)
    if not start then return nil end
  end
  local ids = call('ZRANGEBYSCORE', key('done', args.id), '(' .. start, '+inf', 'LIMIT', 0, args.limit)
  local jobs = {}
  for _, id in ipairs(ids) do jobs[#jobs + 1] = read(id) end
  return {jobs = jobs, last = ids[#ids]}
end

local function jobs_of(entry)
  if entry.kind ~= 'batch' then return {entry} end
  local jobs = {}
  for _, id in ipairs(members(entry)) do jobs[#jobs + 1] = read(id) end
  return jobs
end

function ops.cancel(args)
  local entry = owned(args)
  if not entry then return nil end
  if entry.kind == 'batch' and not entry.finished then
    write(entry, {stopped = 1})
    revise(entry)
  end
  for _, job in ipairs(jobs_of(entry)) do
    if is_live(job) then finish(job, 'canceled') end
  end
  return ops.get(args)
end

-- Returns the trash: for each entry that went, what names its blobs. A batch comes before its jobs.
local function erase(entry, why)
  local jobs, trash = jobs_of(entry), {}
  for _, job in ipairs(jobs) do
    if is_live(job) then finish(job, 'canceled') end
    if job.batch then call('HINCRBY', key('entry', job.batch), job.status, -1) end
  end
  if entry.kind == 'batch' then table.insert(jobs, 1, read(entry.id)) end
  for i, each in ipairs(jobs) do
    trash[i] = {id = each.id, attempts = each.attempts, revision = each.revision, edit = each.edit, why = why}
    call('HSET', key('trash'), each.id, cjson.encode(trash[i]))
    call('ZREM', key(each.kind == 'batch' and 'batches' or 'list', each.owner), each.id)
    call('ZREM', key('unsaved'), each.id)
    call('DEL', key('entry', each.id))
  end
  if entry.once then call('DEL', key('once', entry.once)) end
  call('DEL', key('done', entry.id))
  call('ZREM', key('expiry'), entry.id)
  call('ZREM', key('hooks', entry.owner), entry.id)
  return trash
end

function ops.delete(args)
  local entry = owned(args)
  return entry and erase(entry, 'asked')
end

-- For the process that shared out these parts: those that have ended, and one that no other process has begun.
function ops.gather(args)
  local answer = {ended = {}}
  for _, id in ipairs(args.ids) do
    local status = call('HGET', key('entry', id), 'status')
    if status == 'succeeded' then
      answer.ended[#answer.ended + 1] = read(id)
    elseif status ~= 'running' and not answer.own then
      answer.own = id
      if status then erase(read(id), 'taken back') end
    end
  end
  return answer
end

-- Erases expired entries, about `limit` jobs a call, and returns some of the trash.
function ops.expire(args)
  for _, id in ipairs(call('ZRANGEBYSCORE', key('expiry'), 0, now, 'LIMIT', 0, args.limit)) do
    if call('HLEN', key('trash')) >= args.limit then break end
    erase(read(id), 'expired')
  end
  local flat, trash = call('HRANDFIELD', key('trash'), args.limit, 'WITHVALUES'), {}
  for i = 2, #flat, 2 do trash[#trash + 1] = cjson.decode(flat[i]) end
  return trash
end

function ops.forget(args)
  for _, id in ipairs(args.ids) do call('HDEL', key('trash'), id) end
end

function ops.unknown(args)
  local ids = {}
  for _, id in ipairs(args.ids) do
    if call('EXISTS', key('entry', id)) == 0 then ids[#ids + 1] = id end
  end
  return ids
end
