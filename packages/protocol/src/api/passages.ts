export interface PassageRoutes {}
